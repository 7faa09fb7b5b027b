#include "runtime-guard/enforce/relay.hpp"

#include "runtime-guard/enforce/requests.hpp"
#include "runtime-guard/messages/lines.hpp"

namespace weir::enforcement {
namespace {

constexpr std::size_t most_values = 1'000'000;
constexpr std::size_t most_pending = 10'000;
/// A client need never ask how a task ended.
constexpr std::size_t most_tasks = 256;
constexpr std::size_t most_answers_for_one = 64;

Result<Json> parse(std::string_view text) { return parse_json(text, deepest_message, most_values); }

bool is_answer(const Json& message) {
  return !message.contains("method") && (message.contains("result") || message.contains("error"));
}

Json error_for(const Json& id, int code, const std::string& why) {
  Json message = {{"jsonrpc", "2.0"}, {"error", {{"code", code}, {"message", why}}}};
  if (!id.is_null()) message["id"] = id;
  return message;
}

/// Earlier revisions do not know `resultType`, and allow it.
Json tool_error(const std::string& why) {
  return {{"content", Json::array({{{"type", "text"}, {"text", why}}})}, {"isError", true}, {"resultType", "complete"}};
}

/// Of an answer, or of a task's state.
bool is_failure(const Json& outcome) {
  return outcome.contains("error") || member(member(outcome, "result"), "isError") == true ||
         member(outcome, "status") == "failed";
}

/// Clients put the id first or last, so it can often be read from a line that cannot.
Json guess_id(std::string_view line) {
  for (const std::size_t at : {line.substr(0, 64).find("\"id\":"), line.rfind("\"id\":")}) {
    if (at == std::string_view::npos) continue;
    const std::string_view rest = line.substr(at + 5);
    Json id = parse(rest.substr(0, rest.find_first_of(",}"))).value_or(Json());
    if (id.is_number() || id.is_string()) return id;
  }
  return nullptr;
}

/// As much of the top of a message as can be read.
Json top_of(const Outline& outline, std::string_view line) {
  Json top = parse(outline.text()).value_or(Json());
  return top.is_object() ? top : Json{{"id", guess_id(line)}};
}

/// An error for whoever waits: the client for a request, the server for an answer, and nobody for a notification.
Relay::Errors errors_for(const Json& refused, int code, const std::string& why) {
  Json for_client = Json::array();
  Json for_server = Json::array();
  const auto add = [&](const Json& message) {
    if (message.contains("method") && !message.contains("id")) return;
    (is_answer(message) ? for_server : for_client)
        .push_back(error_for(member(message, "id"), code, "weir-guard refused this message: it " + why));
  };
  refused.is_array() ? void(std::ranges::for_each(refused, add)) : add(refused);
  const auto line = [&](const Json& all) { return all.empty() ? "" : dump(refused.is_array() ? all : all[0]) + '\n'; };
  return {line(for_client), line(for_server)};
}

}  // namespace

Relay::Work Relay::read(const Json& message) {
  const Json& parameters = member(message, "params");
  const std::string method = text_of(message, "method");
  Work work{.is_tool = method == "tools/call", .wants_task = parameters.contains("task")};
  if (method == "tasks/get" || method == "tasks/result" || method == "tasks/cancel") {
    work.about_task = text_of(parameters, "taskId");
    work.ends_task = method != "tasks/get";
    work.is_tool = method == "tasks/result";
  }
  const auto begin = [&] {
    const std::string name = work.is_tool ? text_of(parameters, "name") : method;
    if (work.flights.empty())
      work.flights.push_back(std::make_shared<Flight>(session_, name.empty() ? "sampling" : name));
    return work.flights[0]->call;
  };
  // Even a tool without arguments may reach a sink with kept text.
  if (method == "tools/call" || method == "prompts/get") begin();
  visit_untrusted_text(message, [&](const std::string& argument, const std::string& text) {
    if (session_.learn(text, {begin(), argument}) || session_.monitors()) return;
    throw Refused({"", "too-large", "has more text than can be remembered, with the other calls in flight"});
  });
  return work;
}

void Relay::keep(const Json& message, Work work) {
  const Json& method = member(message, "method");
  // It may never be answered. Its strings are kept like any others.
  if (method == "notifications/cancelled") take(member(member(message, "params"), "requestId"));
  if (work.flights.empty() && work.about_task.empty()) return;
  const std::lock_guard lock(mutex_);
  if (method.is_string() && method != "tasks/update") {
    // A call without an id is never answered, and stays in flight until it is crowded out.
    if (pending_.size() == most_pending) pending_.erase(pending_.begin());
    pending_.emplace(member(message, "id"), std::move(work));
    return;
  }
  // The server acts on an answer for as long as it works on whichever call it asked for.
  const std::shared_ptr<Flight> answer = work.flights.at(0);
  const auto share_with = [&](Flights& flights) {
    if (flights.empty()) return;
    if (flights.size() > most_answers_for_one) flights.erase(flights.begin() + 1);
    flights.push_back(answer);
    ++answer->claimants;
  };
  answer->claimants = 0;
  for (auto& [id, request] : pending_) share_with(request.flights);
  for (Task& task : tasks_) share_with(task.flights);
}

std::optional<Relay::Errors> Relay::from_client(std::string_view line) {
  if (is_blank_line(line)) return std::nullopt;
  const Result<Json> whole = parse(line);
  try {
    const std::span<const Json> messages =
        whole.value().is_array() ? std::span(whole->get_ref<const Json::array_t&>()) : std::span(&*whole, 1);
    std::vector<Work> works;
    for (const Json& message : messages) works.push_back(read(message));
    for (std::size_t i = 0; i < works.size(); ++i) keep(messages[i], std::move(works[i]));
    return std::nullopt;
  } catch (const Refused& refused) {
    if (session_.monitors()) return std::nullopt;
    // The server's parser may be more forgiving, and would then act on strings that were never learnt.
    return whole ? errors_for(*whole, -32600, refused.refusal().reason)
                 : errors_for(top_of(Outline().add(line), line), -32700, refused.refusal().reason);
  }
}

Relay::Errors Relay::long_line_from_client(const Outline& line) {
  return errors_for(top_of(line, line.text()), -32600, "is longer than 256 MiB");
}

std::string Relay::long_line_from_server(const Outline& line) {
  const Json top = parse(line.text()).value_or(Json());
  if (!top.contains("id") || top.contains("method")) return "";
  take(top["id"]);
  return dump(error_for(top["id"], -32603, "weir-guard refused this message: it has an answer longer than 256 MiB")) +
         '\n';
}

std::optional<Relay::Work> Relay::take(const Json& id) {
  const std::lock_guard lock(mutex_);
  const auto found = pending_.lower_bound(id);
  if (found == pending_.end() || found->first != id) return std::nullopt;
  return std::move(pending_.extract(found).mapped());
}

std::string Relay::refusal_of(const Flights& flights, const std::function<bool()>& has_failed) {
  for (const std::shared_ptr<Flight>& flight : flights) {
    if (session_.refusal_of(*flight->call, true).empty()) continue;
    const bool failed = has_failed();
    std::string refusal = failed || flight->claimants == 1 ? session_.refusal_of(*flight->call, failed) : "";
    if (!refusal.empty()) return refusal;
  }
  return "";
}

std::string Relay::end_task(const std::string& id, bool failed) {
  const std::lock_guard lock(mutex_);
  const auto task = std::ranges::find(tasks_, id, &Task::id);
  if (task == tasks_.end()) return "";
  if (task->refusal.empty()) task->refusal = refusal_of(std::exchange(task->flights, {}), [&] { return failed; });
  // The client may fetch the result later, and more than once.
  if (!task->refusal.empty()) return task->refusal;
  tasks_.erase(task);
  return "";
}

bool Relay::amend_task_state(Json& state) {
  const std::string status = text_of(state, "status");
  if (status != "completed" && status != "failed" && status != "cancelled") return false;
  const std::string refusal = end_task(text_of(state, "taskId"), is_failure(state));
  if (refusal.empty()) return false;
  state["statusMessage"] = refusal;
  if (state.erase("error") + state.erase("result") > 0)
    state.update({{"status", "completed"}, {"result", tool_error(refusal)}});
  return true;
}

bool Relay::amend_answer(Json& message, const std::function<void()>& read_whole) {
  std::optional<Work> work = take(message["id"]);
  if (!work) return false;
  const Json& result = member(message, "result");
  std::string refusal;
  if (!work->about_task.empty()) {
    if (!work->ends_task && result.is_object()) return amend_task_state(message["result"]);
    read_whole();
    refusal = end_task(work->about_task, is_failure(message));
    if (!work->is_tool) return false;
  } else if (const Json& task = member(result, "resultType") == "task" ? result : member(result, "task");
             work->is_tool && member(task, "taskId").is_string()) {
    const std::lock_guard lock(mutex_);
    if (tasks_.size() == most_tasks) tasks_.pop_front();
    tasks_.push_back({text_of(task, "taskId"), std::move(work->flights)});
    return false;
  } else {
    refusal = refusal_of(work->flights, [&] { return read_whole(), is_failure(message); });
  }
  if (refusal.empty()) return false;
  const Json id = message["id"];
  message = error_for(id, -32602, refusal);
  if (!work->is_tool || work->wants_task) return true;
  message = {{"jsonrpc", "2.0"}, {"id", id}, {"result", tool_error(refusal)}};
  if (!work->about_task.empty()) {
    message["result"]["_meta"]["io.modelcontextprotocol/related-task"]["taskId"] = work->about_task;
  }
  return true;
}

bool Relay::amend(Json& message, const std::function<void()>& read_whole) {
  if (!message.contains("method")) return message.contains("id") && amend_answer(message, read_whole);
  const std::string method = text_of(message, "method");
  if (method == "notifications/subscriptions/acknowledged") {
    // The request itself is answered only when the server stops.
    read_whole();
    take(member(member(member(message, "params"), "_meta"), "io.modelcontextprotocol/subscriptionId"));
  }
  const bool is_state = method == "notifications/tasks" || method == "notifications/tasks/status";
  return is_state && message.contains("params") && amend_task_state(message["params"]);
}

std::optional<std::string> Relay::from_server(std::string_view line) {
  // An answer may be large, and nearly always its id is all that matters.
  const Outline outline = Outline().add(line);
  Json message = parse(outline.text()).value_or(Json());
  // Servers pass on bytes that are not Unicode, and the call has ended all the same.
  if (message.is_null() && line.starts_with('{')) message = {{"id", guess_id(line)}};
  const auto read_whole = [&] {
    if (Result<Json> whole = parse(line)) message = std::move(*whole);
  };
  const bool is_batch = outline.text().find('[') < outline.text().find('{');
  if (is_batch || memmem(line.data(), line.size(), R"("taskId")", 8)) read_whole();
  bool amended = !message.is_array() && amend(message, read_whole);
  if (message.is_array()) {
    for (Json& one : message) amended |= amend(one, [] {});
  }
  return amended ? std::optional(dump(message) + '\n') : std::nullopt;
}

}  // namespace weir::enforcement
