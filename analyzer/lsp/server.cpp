#include "analyzer/lsp/server.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/LSP/Protocol.h>
#include <llvm/Support/Regex.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <list>

#include "analyzer/ir/archive.hpp"
#include "analyzer/lsp/answers.hpp"
#include "analyzer/lsp/board.hpp"
#include "analyzer/lsp/channel.hpp"
#include "analyzer/lsp/params.hpp"
#include "analyzer/lsp/watching.hpp"
#include "analyzer/project/json_io.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::lsp {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;
using llvm::lsp::ErrorCode;

constexpr std::size_t max_pending_actions = 4;

struct Document {
  std::string uri, text;
  std::int64_t version = 0;
};

/// One program: a folder of the editor's, or what holds a file that was opened alone.
struct Workspace {
  /// As the editor spells it, which may be through a link.
  std::string spelled;
  bool stale = true, ever_checked = false;
  /// The running check has seen older text.
  bool superseded = false;
  std::unique_ptr<Child> check;
  /// From the last check that ran to its end.
  std::vector<Diagnostic> found;
  std::string failure;
};

struct PendingAction {
  Value id;
  std::unique_ptr<Child> child;
};

void reply(const Value& id, Value result) { send(Object{{"id", id}, {"result", std::move(result)}}); }

void refuse(const Value& id, ErrorCode code, StringRef message) {
  send(Object{{"id", id}, {"error", Object{{"code", static_cast<int>(code)}, {"message", message.str()}}}});
}

void tell_error(StringRef method, const std::string& message) {
  send(Object{{"method", method}, {"params", Object{{"type", 1}, {"message", message}}}});
}

class Server {
 public:
  explicit Server(cli::CheckRequest options) : options_(std::move(options)), cache_(options_.cache_folder) {
    // With no lasting cache, the checks of one session share a temporary one.
    options_.cache_folder = fs::path(cache_.path_of("")).parent_path();
    options_.frontend.session = std::to_string(getpid()) + " " + std::to_string(std::time(nullptr));
    cli::preload();
  }

  int run() {
    std::string input;
    while (!exiting_) {
      std::vector<pollfd> inputs{{STDIN_FILENO, POLLIN}};
      for (const auto& [root, workspace] : workspaces_) {
        if (workspace.check) inputs.push_back({workspace.check->descriptor(), POLLIN});
      }
      for (const PendingAction& action : actions_) inputs.push_back({action.child->descriptor(), POLLIN});
      // Checks start only once the editor has no more to say, so that a burst of edits costs one.
      const int ready = llvm::sys::RetryAfterSignal(-1, poll, inputs.data(), inputs.size(), any_due() ? 0 : -1);
      if (ready < 0) throw std::system_error(errno, std::generic_category(), "poll");
      if (inputs[0].revents) {
        if (!read_some(STDIN_FILENO, input)) break;
        for (std::optional<std::string> message; !exiting_ && (message = take_message(input));) receive(*message);
        continue;
      }
      for (const pollfd& each : inputs) {
        if (each.revents) collect(each.fd);
      }
      start_checks();
    }
    return shut_down_ ? 0 : 1;
  }

 private:
  void receive(const std::string& text) {
    llvm::Expected<Value> parsed = project::parse_json(text);
    if (!parsed) return refuse(nullptr, ErrorCode::ParseError, llvm::toString(parsed.takeError()));
    const Object* message = parsed->getAsObject();
    const Value* id = message ? message->get("id") : nullptr;
    const auto method = message ? message->getString("method") : std::nullopt;
    if (!method) {
      if (message && (message->get("result") || message->get("error"))) return;
      return refuse(id ? *id : nullptr, ErrorCode::InvalidRequest, "a message is an object with a 'method'");
    }
    const Object& params = object_in(*message, "params");
    try {
      id ? on_request(*method, *id, params) : on_notification(*method, params);
    } catch (const std::invalid_argument& error) {
      if (id) return refuse(*id, ErrorCode::InvalidParams, error.what());
      tell_error("window/logMessage", method->str() + ": " + error.what());
    }
  }

  void on_request(StringRef method, const Value& id, const Object& params) {
    if (shut_down_) return refuse(id, ErrorCode::InvalidRequest, "the server is shut down");
    if (method == "initialize" && initialized_) return refuse(id, ErrorCode::InvalidRequest, "it is initialized");
    if (method == "initialize") return reply(id, initialize(params));
    if (!initialized_) return refuse(id, ErrorCode::ServerNotInitialized, "'initialize' must come first");
    if (method == "textDocument/hover") return reply(id, hover(params));
    if (method == "textDocument/codeAction") return start_action(id, params);
    if (method != "shutdown") return refuse(id, ErrorCode::MethodNotFound, "unknown method " + method.str());
    shut_down_ = true;
    workspaces_.clear();
    drop_actions(ErrorCode::RequestCancelled, nullptr);
    reply(id, nullptr);
  }

  void on_notification(StringRef method, const Object& params) {
    if (method == "exit") exiting_ = true;
    if (!initialized_ || shut_down_) return;
    if (method == "initialized" && can_watch_) {
      send(Object{{"id", "watch"}, {"method", "client/registerCapability"}, {"params", watch_everything()}});
    } else if (method == "textDocument/didOpen") {
      set_text(params, string_in(object_in(params, "textDocument"), "text"));
    } else if (method == "textDocument/didChange") {
      const Array* changes = params.getArray("contentChanges");
      if (changes && changes->empty()) return;
      const Object* last = changes ? changes->back().getAsObject() : nullptr;
      if (!last || last->getObject("range")) throw std::invalid_argument("a change must hold the whole text");
      set_text(params, string_in(*last, "text"));
    } else if (method == "textDocument/didClose") {
      documents_.erase(path_in(params));
      changed(path_in(params));
    } else if (method == "textDocument/didSave" ||
               (method == "workspace/didChangeWatchedFiles" && may_change_findings(params, options_))) {
      // A check that is running goes on: a build may write files for minutes.
      for (auto& [root, workspace] : workspaces_) workspace.stale = true;
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      const Object& event = object_in(params, "event");
      for (const std::string& folder : folders_in(event, "removed")) workspaces_.erase(real_path(folder));
      for (const std::string& folder : folders_in(event, "added")) add_workspace(folder);
      publish();
    } else if (method == "$/cancelRequest" && params.get("id")) {
      drop_actions(ErrorCode::RequestCancelled, params.get("id"));
    }
  }

  void add_workspace(const std::string& folder) {
    if (!folder.empty()) workspaces_[real_path(folder)].spelled = StringRef(folder).rtrim('/');
  }

  Object initialize(const Object& params) {
    std::vector<std::string> folders = folders_in(params, "workspaceFolders");
    if (folders.empty() && params.getString("rootUri")) folders = {spelled_path(*params.getString("rootUri"))};
    if (folders.empty() && params.getString("rootPath")) folders = {params.getString("rootPath")->str()};
    if (!options_.project.paths.empty()) {
      const fs::path first = fs::absolute(options_.project.paths.front());
      folders = {findings::find_repository(first).value_or(fs::current_path())};
    }
    for (const std::string& folder : folders) add_workspace(folder);
    has_folders_ = !workspaces_.empty();
    const Object& workspace = object_in(object_in(params, "capabilities"), "workspace");
    can_watch_ = object_in(workspace, "didChangeWatchedFiles").getBoolean("dynamicRegistration").value_or(false);
    const Object& documents = object_in(object_in(params, "capabilities"), "textDocument");
    // In the order of the editor's preference.
    const Array* formats = object_in(documents, "hover").getArray("contentFormat");
    shows_markdown_ = formats && llvm::find(*formats, Value("markdown")) < llvm::find(*formats, Value("plaintext"));
    takes_actions_ = object_in(documents, "codeAction").getObject("codeActionLiteralSupport") != nullptr;
    Value actions = takes_actions_ ? Value(Object{{"codeActionKinds", Array{"quickfix"}}}) : Value(false);
    initialized_ = true;
    return Object{{"serverInfo", Object{{"name", "weir"}, {"version", WEIR_VERSION}}},
                  {"capabilities",
                   Object{{"textDocumentSync", Object{{"openClose", true}, {"change", 1}, {"save", true}}},
                          {"hoverProvider", true},
                          {"codeActionProvider", std::move(actions)},
                          {"workspace",
                           Object{{"workspaceFolders", Object{{"supported", true}, {"changeNotifications", true}}}}}}}};
  }

  /// The innermost, or the end.
  auto workspace_of(const std::string& path) {
    auto found = workspaces_.end();
    for (auto each = workspaces_.begin(); each != workspaces_.end(); ++each) {
      if (path == each->first || project::within(path, each->first)) found = each;
    }
    return found;
  }

  void set_text(const Object& params, std::string text) {
    const Object& document = object_in(params, "textDocument");
    const std::string path = path_in(params), uri = string_in(document, "uri");
    if (path.empty()) return;
    documents_[path] = {uri, std::move(text), document.getInteger("version").value_or(0)};
    if (!has_folders_ && workspace_of(path) == workspaces_.end() && !path.ends_with(".yaml")) {
      add_workspace(findings::find_repository(fs::path(path).parent_path()).value_or(path));
    }
    changed(path);
  }

  void changed(const std::string& path) {
    drop_actions(ErrorCode::ContentModified, nullptr);
    for (auto& [root, workspace] : workspaces_) {
      // A policy or a header may lie outside the folders that it bears on.
      if (workspace_of(path) != workspaces_.end() && path != root && !project::within(path, root)) continue;
      workspace.stale = true;
      // The first check fills the cache, so it is left to finish, though its result is not shown.
      if (workspace.ever_checked) workspace.check.reset();
      workspace.superseded = workspace.check != nullptr;
    }
  }

  std::string uri_of(const std::string& path) {
    if (const auto open = documents_.find(path); open != documents_.end()) return open->second.uri;
    const auto home = workspace_of(path);
    const std::string spelled =
        home == workspaces_.end() ? path : home->second.spelled + path.substr(home->first.size());
    const auto uri = llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(spelled));
    return uri ? uri->uri().str() : "";
  }

  cli::CheckRequest request_for(const std::string& root) const {
    cli::CheckRequest request = options_;
    if (request.project.paths.empty()) request.project.paths = {root};
    for (const auto& [path, document] : documents_) request.project.buffers[path] = document.text;
    return request;
  }

  static bool due(const Workspace& workspace) { return workspace.stale && !workspace.check; }
  bool any_due() const { return llvm::any_of(llvm::make_second_range(workspaces_), due); }

  void start_checks() {
    for (auto& entry : workspaces_) {
      if (!due(entry.second)) continue;
      entry.second.stale = false;
      entry.second.check = std::make_unique<Child>(
          [&] { return ir::pack(diagnostics(request_for(entry.first), std::bind_front(&Server::uri_of, this))); });
    }
  }

  void collect(int descriptor) {
    for (auto& [root, workspace] : workspaces_) {
      if (!workspace.check || workspace.check->descriptor() != descriptor) continue;
      const auto result = workspace.check->read();
      if (!result) return;
      // It is reaped after the editor has its answer.
      const std::unique_ptr<Child> finished = std::move(workspace.check);
      workspace.ever_checked = true;
      if (std::exchange(workspace.superseded, false)) return;
      auto found = result->succeeded ? ir::unpack<std::vector<Diagnostic>>(result->text) : std::nullopt;
      if (found) workspace.found = std::move(*found);
      const std::string failure = result->succeeded ? "" : result->text;
      if (failure != workspace.failure && !failure.empty() && !located(failure, root)) {
        tell_error("window/showMessage", "Weir: " + failure);
      }
      workspace.failure = failure;
      return publish();
    }
    const auto action =
        llvm::find_if(actions_, [&](const auto& each) { return each.child->descriptor() == descriptor; });
    if (action == actions_.end()) return;
    const auto result = action->child->read();
    if (!result) return;
    // A check that cannot run has said so in a diagnostic.
    reply(action->id,
          llvm::expectedToOptional(llvm::json::parse(result->succeeded ? result->text : "[]")).value_or(Array()));
    actions_.erase(action);
  }

  /// A mistake in weir.yaml or in a waiver comment.
  std::optional<Diagnostic> located(const std::string& failure, const fs::path& root) {
    llvm::SmallVector<StringRef> parts;
    std::int64_t line = 0;
    if (failure.empty() || !llvm::Regex("^([^:\n]+):([0-9]+)(:[0-9]+)?: (.*)").match(failure, &parts))
      return std::nullopt;
    if (!llvm::to_integer(parts[2], line, 10) || line < 1) return std::nullopt;
    for (const fs::path& folder : {root, findings::find_repository(root).value_or(root.parent_path()), fs::path(".")}) {
      const std::string path = real_path(fs::absolute(folder / parts[1].str()));
      std::error_code unreadable;
      if (!documents_.contains(path) && !fs::exists(path, unreadable)) continue;
      const std::string message = parts[4].str() + " (findings are not updated until this is mended)";
      return diagnostic(uri_of(path), {{line - 1, 0}, {line, 0}}, Severity::error, message);
    }
    return std::nullopt;
  }

  void publish() {
    Board::Files now;
    const auto add = [&](const Diagnostic& item) {
      std::vector<Diagnostic>& list = now[item.uri].diagnostics;
      if (workspaces_.size() == 1 || !llvm::is_contained(list, item)) list.push_back(item);
    };
    for (const auto& [root, workspace] : workspaces_) {
      llvm::for_each(workspace.found, add);
      if (const auto mistake = located(workspace.failure, root)) add(*mistake);
    }
    for (const auto& [path, document] : documents_) {
      const auto home = workspace_of(path);
      const bool pending = home != workspaces_.end() && (home->second.check || !home->second.ever_checked);
      if (pending) {
        now[document.uri] = board_.of(document.uri);
      } else {
        now[document.uri].version = document.version;
      }
    }
    board_.show(std::move(now));
  }

  Value hover(const Object& params) {
    const Place place = read_place(params.get("position"));
    const std::vector<const Diagnostic*> found = board_.findings_at(uri_of(path_in(params)), {place, place});
    if (found.empty()) return nullptr;
    std::set<std::string> texts;
    for (const Diagnostic* shown : found) texts.insert(hover_text(*rules::rule_named(shown->rule), shows_markdown_));
    return Object{{"contents", Object{{"kind", shows_markdown_ ? "markdown" : "plaintext"},
                                      {"value", llvm::join(texts, "\n\n---\n\n")}}},
                  {"range", json_of(found.front()->range)}};
  }

  void start_action(const Value& id, const Object& params) {
    const std::string path = path_in(params), uri = uri_of(path);
    const Range range = read_range(params.get("range"));
    const Array* only = object_in(params, "context").getArray("only");
    const auto home = workspace_of(path);
    const auto holds_quick_fixes = [](const Value& kind) { return kind == "quickfix" || kind == ""; };
    // Editors ask at every move of the cursor, and most places have no finding.
    if (!takes_actions_ || home == workspaces_.end() || (only && llvm::none_of(*only, holds_quick_fixes)) ||
        board_.findings_at(uri, range).empty()) {
      return reply(id, Array());
    }
    if (actions_.size() == max_pending_actions) {
      const Value oldest = actions_.front().id;
      drop_actions(ErrorCode::RequestCancelled, &oldest);
    }
    const auto work = [&] {
      const Value actions = code_actions(request_for(home->first), std::bind_front(&Server::uri_of, this), uri, range);
      return llvm::formatv("{0}", actions).str();
    };
    actions_.push_back({id, std::make_unique<Child>(work)});
  }

  /// All of them, unless an id is given.
  void drop_actions(ErrorCode code, const Value* id) {
    actions_.remove_if([&](const PendingAction& action) {
      if (id && action.id != *id) return false;
      refuse(action.id, code, "the request is out of date");
      return true;
    });
  }

  cli::CheckRequest options_;
  ir::Cache cache_;
  /// These two by real path.
  std::map<std::string, Workspace> workspaces_;
  std::map<std::string, Document> documents_;
  Board board_;
  std::list<PendingAction> actions_;
  bool initialized_ = false, has_folders_ = false, shut_down_ = false, exiting_ = false;
  /// What the editor says that it can do.
  bool can_watch_ = false, shows_markdown_ = false, takes_actions_ = false;
};

}  // namespace

int serve(cli::CheckRequest options) {
  std::signal(SIGPIPE, SIG_IGN);
  return Server(std::move(options)).run();
}

}  // namespace weir::lsp
