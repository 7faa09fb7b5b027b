#include "runtime-guard/serve/tools.hpp"

#include <algorithm>
#include <array>

#include "rules/programs.hpp"
#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/mappers/shape.hpp"
#include "runtime-guard/messages/quote.hpp"
#include "runtime-guard/serve/resources.hpp"
#include "runtime-guard/serve/slots.hpp"
#include "weir/template.hpp"
#include "weir/url.hpp"

namespace weir::serve {
namespace {

/// One tool's entry in the file.
struct Declaration {
  const Config& config;
  Resources& resources;
  const YamlValue& map;
  /// The value of the key that gives its kind.
  const YamlValue& body;
  bool first;

  template <class... Keys>
  void expect_keys(Keys... keys) const {
    map.expect_keys({"title", "description", "groups", keys...});
  }
};

/// Scans text that no sandbox has scanned, and notes what was held back.
std::string scanned(std::string text, const ScanOptions& options, Answer& answer) {
  for (const ScanFinding& finding : filter_text(text, "result", options)) {
    const std::string line = "weir: held back " + to_string(finding) + "\n";
    if (answer.note.size() < 1000 && answer.note.find(line) == std::string::npos) answer.note += line;
  }
  return text;
}

CommandOptions read_command_options(const Declaration& entry, const SandboxPolicy& policy) {
  CommandOptions options{
      .timeout = policy.limits.wall_time, .max_output_bytes = policy.limits.output_bytes, .keep_partial_output = true};
  if (entry.map.find("root")) options.root = entry.resources.root(entry.map);
  read(entry.map, "writes", options.writes);
  read(entry.map, "timeout", options.timeout);
  if (options.timeout > policy.limits.wall_time) {
    entry.map.at("timeout").fail("this is longer than the timeout of the tool's sandbox; raise that under 'sandboxes'");
  }
  for (const auto& [name, value] : named_under(entry.map, "env"))
    options.environment.push_back(name + "=" + value.text());
  return options;
}

void require_program(const Declaration& entry, const Sandbox& sandbox, const std::string& program,
                     const CommandOptions& options) {
  const bool in_root = program.find('/') != std::string::npos && !program.starts_with('/');
  const SandboxTask look{.command = {"/bin/sh", "-c", R"(command -v -- "$0")", in_root ? "/bin/sh" : program},
                         .environment = options.environment};
  const SandboxResult found = sandbox.run(look).value();
  if (found.outcome == SandboxOutcome::exited && found.status != 0) {
    entry.body.fail("the sandbox has no program '" + program + "'; install it, or show its folder with 'read_only'");
  }
}

Answer answer_for(Output output, const std::vector<int>& good_statuses) {
  Answer answer{std::move(output.out), std::move(output.err)};
  std::string ending;
  if (output.ending == Output::Ending::time_limit) {
    answer.outcome = "time-limit";
    ending = "the program ran out of time";
  } else if (output.ending == Output::Ending::output_limit) {
    answer.outcome = "output-limit";
    ending = "the program wrote too much; ask for less";
  } else if (std::ranges::count(good_statuses, output.status) == 0) {
    answer.outcome = "failed";
    ending = "exit status " + std::to_string(output.status);
  }
  if (!ending.empty() && !answer.note.empty() && !answer.note.ends_with('\n')) answer.note += '\n';
  answer.note += ending;
  return answer;
}

Tool sandboxed(const Declaration& entry, const SandboxEntry& box, const Shape& shape, const CommandOptions& options) {
  const Command command(*box.sandbox, shape, options);
  if (entry.first) require_program(entry, *box.sandbox, std::get<std::string>(shape[0]), options);
  std::vector<int> good_statuses;
  for (const YamlValue& status : entry.map.items_of("ok_statuses")) good_statuses.push_back(status.integer(0, 255));
  if (good_statuses.empty()) good_statuses = {0};
  const bool networked = !box.policy.allowed_origins.empty();
  return {.slots = command.slots(),
          .read_only = !options.writes && !networked,
          .reaches_network = networked,
          .run = [=](const Untrusted& arguments) { return answer_for(command.run(arguments).value(), good_statuses); }};
}

Tool command_tool(const Declaration& entry) {
  entry.expect_keys("command", "slots", "stdin", "runs_code", "sandbox", "root", "writes", "env", "timeout",
                    "ok_statuses");
  const std::vector<Slot> slots = read_slots(entry.map);
  const Shape shape = read_shape(entry.body, slots);
  const SandboxEntry& box = entry.resources.sandbox(entry.map);
  CommandOptions options = read_command_options(entry, box.policy);
  if (const auto input = entry.map.find("stdin")) options.input = slot_named(*input, input->text(), slots);

  // A sandbox makes running the model's code bearable, but a tool that looks typed must not do so by accident.
  bool runs_code = false;
  read(entry.map, "runs_code", runs_code);
  try {
    const bool fed = options.input && options.input->takes_text();
    if (!runs_code) check_runs_no_code(std::get<std::string>(shape[0]), shape, options, fed);
  } catch (const Refused& refused) {
    Refusal refusal = refused.refusal();
    refusal.reason = refusal.reason.substr(0, refusal.reason.find(';')) + "; if that is meant, say 'runs_code: true'";
    throw Refused(refusal);
  }
  Tool tool = sandboxed(entry, box, shape, options);
  require_all_used(tool.slots, slots);
  return tool;
}

Tool code_tool(const Declaration& entry) {
  entry.expect_keys("code", "sandbox", "root", "writes", "env", "timeout", "ok_statuses");
  Shape shape = read_shape(entry.body, {});
  const std::string program = std::get<std::string>(shape[0]);
  const rules::Program* known = rules::find_program(rules::builtin_programs(), program);
  // A shell reads its script as it goes, so a command in it that reads stdin would swallow the rest.
  if (shape.size() == 1 && known && known->kind == rules::ProgramKind::shell) {
    shape.insert(shape.end(), {std::string("-c"), std::string(R"sh(eval "$(cat)")sh")});
  }
  const SandboxEntry& box = entry.resources.sandbox(entry.map);
  CommandOptions options = read_command_options(entry, box.policy);
  options.input = slot::text("code").described("A whole program for " + program + ". What it prints is the result.");
  return sandboxed(entry, box, shape, options);
}

Answer answer_for(const Rows& rows, const ScanOptions& options) {
  if (rows.columns().empty()) return {R"({"changed":)" + std::to_string(rows.changed()) + "}"};
  Answer answer;
  const auto append_list = [&](const auto& items, const auto& append) {
    answer.text += '[';
    for (const auto& item : items) {
      if (&item != items.data()) answer.text += ',';
      append(item);
    }
    answer.text += ']';
  };
  const auto append_cell = [&](const Untrusted& cell) {
    const bool is_text = cell.kind() == Untrusted::Kind::text;
    answer.text += is_text ? quote(scanned(cell.unchecked_text(), options, answer)) : to_json(cell);
  };
  answer.text = R"({"columns":)";
  append_list(rows.columns(), [&](const std::string& name) { answer.text += quote(name); });
  answer.text += R"(,"rows":)";
  append_list(rows.records().items(), [&](const Untrusted& row) { append_list(row.items(), append_cell); });
  answer.text += '}';
  return answer;
}

Tool query_tool(const Declaration& entry) {
  entry.expect_keys("query", "database", "slots", "timeout", "allow_hazards");
  const Sql sql(entry.resources.database(entry.map).connection, entry.body.text(), read_slots(entry.map));
  Tool tool{.slots = sql.slots(),
            .deadline = std::chrono::seconds(30),
            .run = [sql, scan = read_scan_options(entry.map)](const Untrusted& arguments) {
              return answer_for(sql.run(arguments).value(), scan);
            }};
  read(entry.map, "timeout", tool.deadline);
  return tool;
}

Tool select_tool(const Declaration& entry) {
  entry.expect_keys("select", "database", "max_rows", "max_size", "timeout", "allow_hazards");
  SqlLimits limits;
  read_count(entry.map, "max_rows", limits.max_rows, 1, 10'000'000);
  read_size(entry.map, "max_size", limits.max_bytes);
  read(entry.map, "timeout", limits.timeout);
  const DatabaseEntry& database = entry.resources.database(entry.map);
  const std::vector<std::string> tables = entry.map.texts_of("select");
  const SqlReader reader =
      (database.is_postgres ? SqlReader::postgres : SqlReader::sqlite)(database.location, tables, limits);
  std::string description =
      std::string("One SELECT, for ") + (database.is_postgres ? "PostgreSQL" : "SQLite") + ". Tables:";
  for (const std::string& table : tables) description += " " + table;
  return {.slots = {slot::text("sql").described(description)},
          .read_only = true,
          .run = [reader, scan = read_scan_options(entry.map)](const Untrusted& arguments) {
            return answer_for(reader.query(arguments["sql"]).value(), scan);
          }};
}

std::string describe(const Entry& file, const ScanOptions& scan, Answer& answer) {
  constexpr std::array<const char*, 4> types = {"file", "directory", "link", "other"};
  return R"({"name":)" + quote(scanned(file.name, scan, answer)) + R"(,"type":")" + types.at(std::size_t(file.type)) +
         R"(","size":)" + std::to_string(file.size) + R"(,"modified":)" + std::to_string(file.modified) + "}";
}

enum class Operation : std::uint8_t { read, stat, list, walk, write, append, make_directory, rename, remove };

Answer operate(Operation operation, const Root& root, const Untrusted& arguments, const ScanOptions& scan) {
  const Untrusted path = arguments["path"];
  Answer answer{"done"};
  switch (operation) {
    case Operation::read: {
      std::string text = root.read(path).value();
      if (!is_utf8(text)) throw Refused({"path", "binary", "is not UTF-8 text"});
      answer.text = scanned(std::move(text), scan, answer);
      break;
    }
    case Operation::stat:
      answer.text = describe(root.stat(path).value(), scan, answer);
      break;
    case Operation::list:
    case Operation::walk: {
      const auto files = operation == Operation::list ? root.list(path.or_else(".")) : root.walk(path.or_else("."));
      answer.text = "[";
      for (const Entry& file : *files)
        answer.text += (answer.text.size() > 1 ? "," : "") + describe(file, scan, answer);
      answer.text += "]";
      break;
    }
    case Operation::write:
      root.write(path, arguments["content"]).value();
      break;
    case Operation::append:
      root.append(path, arguments["content"]).value();
      break;
    case Operation::make_directory:
      root.make_directory(path).value();
      break;
    case Operation::rename:
      root.rename(path, arguments["to"]).value();
      break;
    case Operation::remove:
      root.remove(path).value();
      break;
  }
  return answer;
}

Tool file_tool(const Declaration& entry) {
  constexpr std::array<std::string_view, 9> names = {"read",   "stat",           "list",   "walk",  "write",
                                                     "append", "make_directory", "rename", "remove"};
  entry.expect_keys("file", "root", "allow_hazards");
  const auto operation = static_cast<Operation>(entry.body.one_of(names, "file operation"));
  const Root& root = entry.resources.root(entry.map);
  const bool changes = operation >= Operation::write;
  if (changes && root.options().read_only) entry.body.fail("this changes files, so its root needs 'writable: true'");

  std::vector<Slot> slots{slot::path("path").described("Relative to the top folder")};
  if (operation == Operation::list || operation == Operation::walk) slots[0] = slots[0].or_else(".");
  if (operation == Operation::write || operation == Operation::append) slots.push_back(slot::text("content"));
  if (operation == Operation::rename) slots.push_back(slot::path("to").described("The new path, which must be free"));
  return {.slots = slots,
          .read_only = !changes,
          .runs_to_end = changes,
          .run = [operation, root, scan = read_scan_options(entry.map)](const Untrusted& arguments) {
            return operate(operation, root, arguments, scan);
          }};
}

Tool template_tool(const Declaration& entry) {
  constexpr std::array<std::string_view, 4> formats = {"html", "json", "csv", "plain"};
  entry.expect_keys("template", "format", "slots");
  const auto format = static_cast<Template::Format>(entry.map.at("format").one_of(formats, "format"));
  const Template page(format, entry.body.text(), read_slots(entry.map));
  return {.slots = page.slots(), .read_only = true, .run = [page](const Untrusted& arguments) {
            return Answer{page.render(arguments).value()};
          }};
}

Tool fetch_tool(const Declaration& entry) {
  entry.expect_keys("fetch", "slots", "headers", "allow_origins", "allow_addresses", "ca_file", "max_size", "timeout",
                    "allow_hazards");
  UrlOptions options{.origins = entry.map.texts_of("allow_origins"),
                     .addresses = entry.map.texts_of("allow_addresses")};
  for (const auto& [name, value] : named_under(entry.map, "headers")) {
    options.headers.push_back(name + ": " + read_secret(value));
  }
  read(entry.map, "timeout", options.timeout);
  read_size(entry.map, "max_size", options.max_bytes);
  if (const auto file = entry.map.find("ca_file")) options.ca_file = entry.config.path_at(*file);

  const std::vector<Slot> slots = read_slots(entry.map);
  if (entry.body.is_map()) entry.body.expect_keys({"within"});
  if (entry.body.is_map() && !slots.empty()) entry.map.at("slots").fail("with 'within', the one slot is the URL");
  const Url url = entry.body.is_map() ? Url::within(entry.body.texts_of("within"), options)
                                      : Url(entry.body.text(), slots, options);
  return {.slots = url.slots(),
          .read_only = true,
          .reaches_network = true,
          .run = [url, scan = read_scan_options(entry.map)](const Untrusted& arguments) {
            Response response = url.fetch(arguments).value();
            Answer answer;
            answer.text = scanned(std::move(response.body), scan, answer);
            if (response.status / 100 != 2) {
              answer.outcome = "failed";
              answer.note += "HTTP status " + std::to_string(response.status);
            }
            return answer;
          }};
}

constexpr std::array<std::pair<const char*, Tool (*)(const Declaration&)>, 7> kinds = {{{"command", command_tool},
                                                                                        {"code", code_tool},
                                                                                        {"query", query_tool},
                                                                                        {"select", select_tool},
                                                                                        {"file", file_tool},
                                                                                        {"template", template_tool},
                                                                                        {"fetch", fetch_tool}}};

bool is_tool_name(const std::string& name) {
  return !name.empty() && name.size() <= 128 && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
  });
}

}  // namespace

std::vector<Tool> declare_tools(const Config& config, bool first) {
  Resources resources(config, first);
  std::vector<Tool> tools;
  for (const auto& member : named_under(config.document, "tools")) {
    const YamlValue& map = member.second;
    if (!is_tool_name(member.first)) map.fail("a tool's name is 1 to 128 letters, digits, '_', '-' or '.'");
    const auto is_given = [&](const auto& kind) { return map.find(kind.first).has_value(); };
    if (std::ranges::count_if(kinds, is_given) != 1) {
      map.fail("a tool has exactly one of command, code, query, select, file, template and fetch");
    }
    const auto* kind = std::ranges::find_if(kinds, is_given);
    const YamlValue body = map.at(kind->first);
    Tool tool = declared_at(body, [&] { return kind->second({config, resources, map, body, first}); });
    tool.name = member.first;
    tool.description = map.at("description").text();
    read(map, "title", tool.title);
    tool.groups = map.texts_of("groups");
    if (map.find("groups") && tool.groups.empty()) map.at("groups").fail("name a group, or leave 'groups' out");
    tools.push_back(std::move(tool));
  }
  if (tools.empty()) config.document.fail("declare at least one tool under 'tools'");
  return tools;
}

}  // namespace weir::serve
