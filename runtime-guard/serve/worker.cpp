#include "runtime-guard/serve/worker.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>

#include <mutex>
#include <thread>

#include "runtime-guard/messages/json.hpp"
#include "runtime-guard/serve/slots.hpp"
#include "runtime-guard/serve/tools.hpp"
#include "weir/json.hpp"

namespace weir::serve {
namespace {

Json object_schema(const std::vector<Slot>& slots);

Json item_schema(const Slot& slot) {
  if (slot.type == Slot::Type::records) return object_schema(slot.members);
  Json schema;
  switch (slot.type) {
    case Slot::Type::scalar:
      schema["type"] = Json::array({"string", "number", "boolean", "null"});
      break;
    case Slot::Type::integer:
      schema["type"] = "integer";
      if (slot.least != INT64_MIN) schema["minimum"] = slot.least;
      if (slot.most != INT64_MAX) schema["maximum"] = slot.most;
      break;
    case Slot::Type::number:
      schema["type"] = "number";
      break;
    case Slot::Type::boolean:
      schema["type"] = "boolean";
      break;
    default:
      schema["type"] = "string";
  }
  if (slot.type == Slot::Type::choice) schema["enum"] = slot.choices;
  if (slot.type == Slot::Type::identifier) schema["pattern"] = "^[A-Za-z_][A-Za-z0-9_]*$";
  if (slot.type == Slot::Type::pattern) {
    const std::string pattern = json_schema_pattern(slot);
    schema[pattern.empty() ? "description" : "pattern"] =
        pattern.empty() ? "Must match (RE2) " + slot.pattern : pattern;
  }
  if (slot.takes_text() && slot.max_bytes != Slot().max_bytes) schema["maxLength"] = slot.max_bytes;
  return schema;
}

Json object_schema(const std::vector<Slot>& slots) {
  Json schema{{"type", "object"}, {"properties", Json::object()}};
  for (const Slot& slot : slots) {
    Json& property = schema["properties"][slot.name] = item_schema(slot);
    if (slot.max_items > 0) property = {{"type", "array"}, {"items", property}, {"maxItems", slot.max_items}};
    if (!slot.description.empty()) {
      const std::string rule = text_of(property, "description");
      property["description"] = rule.empty() ? slot.description : slot.description + "\n" + rule;
    }
    if (slot.fallback.kind() != Untrusted::Kind::null) property["default"] = *parse_json(to_json(slot.fallback), 2);
    if (slot.required) schema["required"].push_back(slot.name);
  }
  return schema;
}

Json catalogue(const std::vector<Tool>& tools) {
  Json entries = Json::array();
  for (const Tool& tool : tools) {
    Json listing{{"name", tool.name},
                 {"description", tool.description},
                 {"inputSchema", object_schema(tool.slots)},
                 {"annotations", {{"readOnlyHint", tool.read_only}, {"openWorldHint", tool.reaches_network}}}};
    listing["inputSchema"]["additionalProperties"] = false;
    if (!tool.title.empty()) listing["title"] = tool.title;
    entries.push_back({{"listing", listing}, {"groups", tool.groups}, {"deadline", tool.deadline.count()}});
  }
  return entries;
}

/// Otherwise a misspelt optional argument would be dropped without a word.
void require_known(const Json& arguments, const std::vector<Slot>& slots) {
  std::vector<std::string_view> names;
  names.reserve(slots.size());
  for (const Slot& slot : slots) names.push_back(slot.name);
  for (const auto& argument : arguments.items()) {
    if (std::ranges::find(names, argument.key()) != names.end()) continue;
    throw Refused(
        {"", "unknown-argument",
         names.empty() ? "this tool takes no arguments" : rules::unknown_word("argument", argument.key(), names)});
  }
}

Message message_for(const Answer& answer) {
  std::string body = R"("content":[)";
  const auto add_block = [&](const std::string& text) {
    body += body.ends_with('[') ? R"({"type":"text","text":)" : R"(,{"type":"text","text":)";
    append_quoted(body, text);
    body += '}';
  };
  if (!answer.text.empty() || answer.note.empty()) add_block(answer.text);
  if (!answer.note.empty()) add_block(answer.note);
  body += answer.outcome == "ok" ? R"(],"isError":false)" : R"(],"isError":true)";
  return {answer.outcome, std::move(body)};
}

Message run_call(const Tool& tool, const std::string& text, const Limits& limits) {
  try {
    const Json arguments = parse_json(text, limits.nesting).value();
    require_known(arguments, tool.slots);
    Message message = message_for(tool.run(untrusted(arguments)));
    if (message.body.size() <= limits.result_bytes) return message;
    return refusal_message({"", "too-large",
                            "the tool ran, but its result is longer than " + std::to_string(limits.result_bytes) +
                                " bytes; ask for less"});
  } catch (const Refused& refused) {
    return refusal_message(refused.refusal());
  }
}

/// Held through a call that must not be cut short.
std::mutex finishing;

/// Exiting ends whatever the call is doing: a sandbox dies with its owner, and a connection with its process.
void exit_when_dismissed() {
  pollfd closed{worker_socket, POLLRDHUP, 0};
  TEMP_FAILURE_RETRY(poll(&closed, 1, -1));
  const std::scoped_lock lock(finishing);
  _exit(0);
}

}  // namespace

Message refusal_message(const Refusal& refusal) { return message_for({refusal.message(), "", refusal.rule}); }

int run_worker() {
  fcntl(worker_socket, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_NAME, "weir-worker");
  // Keeps one large result's worth of memory, since faulting it in again costs more than filling it.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  const std::optional<Message> start = receive_message(worker_socket);
  if (!start) return 2;
  std::thread(exit_when_dismissed).detach();
  const Config config(start->head.substr(start->head.find(' ') + 1), start->body);
  std::vector<Tool> tools;
  try {
    tools = declare_tools(config, start->head.starts_with("first "));
  } catch (const std::exception& error) {
    send_message(worker_socket, "error", error.what());
    return 2;
  }
  send_message(worker_socket, "ready", dump(catalogue(tools)));
  while (const std::optional<Message> call = receive_message(worker_socket)) {
    const Tool& tool = tools.at(std::stoul(call->head));
    std::unique_lock lock(finishing, std::defer_lock);
    if (tool.runs_to_end) lock.lock();
    const Message answer = run_call(tool, call->body, config.limits);
    send_message(worker_socket, answer.head, answer.body);
  }
  _exit(0);
}

}  // namespace weir::serve
