// Takes the questions of guarded processes, from the socket and from the mailbox, each on a thread of its own.
#pragma once

#include <functional>
#include <thread>

#include "runtime-guard/enforce/judge/judge.hpp"
#include "weir/descriptor.hpp"

namespace weir::enforcement {

class Reception {
 public:
  /// `allows` must be thread-safe. `on_thread`, unless null, runs first on each thread. Throws std::runtime_error.
  Reception(const std::string& socket_path, std::function<bool(Question)> allows, void (*on_thread)());
  Reception(const Reception&) = delete;
  ~Reception();

 private:
  void make_mailbox();
  void serve_socket();
  void serve_mailbox();
  bool answer(const QuestionHeader& header, std::string_view texts) const;

  std::function<bool(Question)> allows_;
  Descriptor listener_, mailbox_file_;
  Mailbox* mailbox_ = nullptr;
  std::atomic<bool> closing_ = false;
  std::thread socket_thread_, mailbox_thread_;
};

}  // namespace weir::enforcement
