// The program's own hooks ask a session on one of its threads, as its children do.
#include <fcntl.h>

#include <cstdlib>

#include "runtime-guard/enforce/interposer/hook.hpp"
#include "runtime-guard/enforce/session.hpp"
#include "runtime-guard/sandbox/files.hpp"
#include "weir/enforce.h"

namespace weir {
namespace {

/// Never destroyed: other threads may reach a sink while the program exits.
enforcement::Session* session = nullptr;
pid_t owner = 0;

/// Keeps the session from asking itself while it holds its lock.
struct Exemption {
  Exemption() { enforcement::exempt = true; }
  ~Exemption() { enforcement::exempt = false; }
};

void remove_folder() {
  const Exemption exemption;
  // Under Landlock only the scratch space can be emptied.
  std::error_code ignored;
  if (getpid() != owner) return;
  std::filesystem::remove_all(session->folder() + "/tmp", ignored);
  std::filesystem::remove_all(session->folder(), ignored);
}

}  // namespace

Result<void> enforce(const EnforceOptions& options) {
  if (enforcement::session_link.filter) return Refusal{"", "declaration", "this process is already guarded"};
  try {
    const bool confines = !options.monitor && !options.dangerously_without_landlock;
    if (confines && sandbox::list_folder(AT_FDCWD, "/proc/self/task").size() > 1) {
      return Refusal{"", "declaration", "Landlock would miss the threads that are running; call enforce() first"};
    }
    auto started =
        std::make_unique<enforcement::Session>(options, std::vector<std::string>{}, [] { enforcement::exempt = true; });
    started->confine();
    session = started.release();
  } catch (const std::exception& error) {
    return Refusal{"", "declaration", error.what()};
  }
  owner = getpid();
  for (const auto& [name, value] : session->variables()) setenv(name.c_str(), value.c_str(), 1);
  enforcement::attach(session->folder().c_str(), session->interposer().c_str());
  std::atexit(remove_folder);
  return {};
}

ToolCall::ToolCall(std::string tool) {
  // A forked copy would mark text in a session that answers no one.
  if (getpid() != owner) throw Refused({"", "declaration", "enforce() has not been called in this process"});
  call_ = session->begin_call(std::move(tool));
}

ToolCall::~ToolCall() {
  if (getpid() == owner) session->end_call(*call_);
}

void ToolCall::mark(std::string argument, std::string_view text) {
  const Exemption exemption;
  session->learn(text, {call_, std::move(argument)});
}

std::optional<std::string> ToolCall::refusal() const {
  std::string message = session->refusal_of(*call_, false);
  return message.empty() ? std::nullopt : std::optional(std::move(message));
}

}  // namespace weir

struct weir_tool_call {
  weir::ToolCall call;
  std::optional<std::string> refusal;
};

const char* weir_enforce(const char* root, const char* config, const char* log) {
  static std::string reason;
  weir::EnforceOptions options{.config = config ? config : "", .log = log ? log : ""};
  if (root) options.roots.emplace_back(root);
  const weir::Result<void> started = weir::enforce(options);
  if (!started) reason = started.refusal().reason;
  return started ? nullptr : reason.c_str();
}

weir_tool_call* weir_tool_call_begin(const char* tool) {
  return getpid() == weir::owner ? new weir_tool_call{weir::ToolCall(tool)} : nullptr;
}

void weir_tool_call_mark(weir_tool_call* call, const char* argument, const char* text, size_t size) {
  call->call.mark(argument, {text, size});
}

const char* weir_tool_call_refusal(weir_tool_call* call) {
  call->refusal = call->call.refusal();
  return call->refusal ? call->refusal->c_str() : nullptr;
}

void weir_tool_call_end(weir_tool_call* call) { delete call; }
