// Answers the questions of guarded processes. It holds the untrusted strings and the log, out of their reach.
#pragma once

#include <mutex>

#include "runtime-guard/enforce/judge/judge.hpp"
#include "runtime-guard/enforce/reception.hpp"
#include "runtime-guard/sandbox/helper/landlock.hpp"

namespace weir::enforcement {

inline constexpr int log_version = 1;

/// Thread-safe.
class Session {
 public:
  /// `command` starts the server, unless that is this process. `on_thread` runs first on the session's own threads.
  /// Throws std::runtime_error.
  Session(const EnforceOptions& options, const std::vector<std::string>& command, void (*on_thread)() = nullptr);
  ~Session();

  const std::string& folder() const { return folder_.path; }
  const std::string& interposer() const { return interposer_; }
  /// Variables that the server needs beside the interposer's own.
  std::vector<std::pair<std::string, std::string>> variables() const;
  bool monitors() const { return monitor_; }

  /// Applies Landlock, where it is in use, to the calling thread and all that it starts.
  void confine();

  std::shared_ptr<Call> begin_call(std::string tool);
  /// Returns false once the calls in flight hold more text than the session should take.
  bool learn(std::string_view text, const Origin& origin);
  /// Empty unless a sink was refused. A call that `failed` also gets a refusal that may have been another's.
  std::string refusal_of(const Call& call, bool failed);
  void end_call(Call& call);

 private:
  /// Removed with its contents on destruction.
  struct Folder {
    Folder();
    ~Folder();
    std::string path;
  };

  void share_filter();
  void learn_own_text(const std::vector<std::string>& command);
  void announce(const std::vector<std::string>& command);
  bool answer(Question question);
  void record(const Question& question, const Objection& objection);
  void write_log(const std::string& line);

  const bool monitor_;
  Folder folder_;
  std::string interposer_;
  Descriptor log_;
  std::optional<sandbox::Ruleset> ruleset_;
  std::optional<Reception> reception_;

  /// Guards what follows, and every Call.
  std::mutex mutex_;
  Judge judge_;
  Filter* filter_ = nullptr;
  std::size_t forgotten_at_rebuild_ = 0;
  std::set<Call*> in_flight_;
};

}  // namespace weir::enforcement
