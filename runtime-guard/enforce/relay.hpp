// Follows MCP's messages between a client and a server: a request's strings are in flight for as long as the server
// works on it, and a refusal takes the place of its result.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "runtime-guard/enforce/session.hpp"
#include "runtime-guard/messages/json.hpp"
#include "runtime-guard/messages/outline.hpp"

namespace weir::enforcement {

inline constexpr std::size_t most_line_bytes = 256U << 20U;

/// One thread may use the functions for each direction.
class Relay {
 public:
  /// The lines to send in place of one that the server must not see. Either may be empty.
  struct Errors {
    std::string for_client, for_server;
  };

  explicit Relay(Session& session) : session_(session) {}

  /// Learns a line's untrusted strings. Returns nothing when the line may pass.
  std::optional<Errors> from_client(std::string_view line);
  /// Returns what the client gets instead, when the line ends a call that was refused.
  std::optional<std::string> from_server(std::string_view line);

  static Errors long_line_from_client(const Outline& line);
  /// What the client gets instead. Empty when it does not wait for the line.
  std::string long_line_from_server(const Outline& line);

 private:
  /// The strings of one message, which are in flight as long as this lasts.
  struct Flight {
    Flight(Session& owner, std::string tool) : session(owner), call(owner.begin_call(std::move(tool))) {}
    Flight(const Flight&) = delete;
    ~Flight() { session.end_call(*call); }

    Session& session;
    const std::shared_ptr<Call> call;
    /// How many requests it may belong to.
    std::atomic<std::size_t> claimants = 1;
  };
  /// A request's own, then the answers that the server has had from the client since.
  using Flights = std::vector<std::shared_ptr<Flight>>;

  struct Work {
    Flights flights;
    /// It is answered with a tool's result, unless it `wants_task`.
    bool is_tool = false;
    bool wants_task = false;
    std::string about_task;
    bool ends_task = false;
  };
  /// A tool call that goes on after its answer. Once it has ended, it has a refusal and no flights.
  struct Task {
    std::string id;
    Flights flights;
    std::string refusal;
  };

  /// Throws Refused past the limit on untrusted text.
  Work read(const Json& message);
  void keep(const Json& message, Work work);
  std::optional<Work> take(const Json& id);

  /// `has_failed` is asked only if the answer matters.
  std::string refusal_of(const Flights& flights, const std::function<bool()>& has_failed);
  /// Returns its refusal.
  std::string end_task(const std::string& id, bool failed);
  /// These return whether they changed the message, which may be only an outline until `read_whole` is called.
  bool amend(Json& message, const std::function<void()>& read_whole);
  bool amend_answer(Json& message, const std::function<void()>& read_whole);
  bool amend_task_state(Json& state);

  Session& session_;
  /// Guards what follows.
  std::mutex mutex_;
  /// By the request's id.
  std::multimap<Json, Work> pending_;
  std::deque<Task> tasks_;
};

}  // namespace weir::enforcement
