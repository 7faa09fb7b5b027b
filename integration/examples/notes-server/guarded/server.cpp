// The server of ../unsafe, with each tool behind a typed mapper. A refusal goes back to the model as a tool error.
#include <iostream>
#include <weir/command.hpp>
#include <weir/json.hpp>
#include <weir/sql.hpp>
#include <weir/template.hpp>

namespace {

using nlohmann::json;
using weir::Untrusted;
using weir::slot::text;

std::optional<weir::Root> root;
std::optional<weir::Database> database;

std::string search(const Untrusted& args) {
  static const weir::Command grep(*root,
                                  {"grep", "-rnI", "--exclude-dir=.git", text("pattern").after("--regexp="), "."});
  return grep.run(args)->out;
}

std::string git_log(const Untrusted& args) {
  static const weir::Command log(*root, {"git", "log", "-20", "--format=%s", text("revision")});
  return log.run(args)->out;
}

std::string read_file(const Untrusted& args) { return root->read(args["path"]).value(); }

std::string write_file(const Untrusted& args) {
  root->write(args["path"], args["content"]).value();
  return "written";
}

std::string add_note(const Untrusted& args) {
  static const weir::Sql insert(*database, "INSERT INTO notes VALUES (:title, :body)");
  insert.run(args).value();
  return "added";
}

std::string find_notes(const Untrusted& args) {
  static const weir::Sql select(*database, "SELECT body FROM notes WHERE title = :title");
  const weir::Rows rows = select.run(args).value();
  std::string found;
  for (std::size_t row = 0; row < rows.size(); ++row) found += rows.text(row, 0) + '\n';
  return found;
}

std::string render_page(const Untrusted& args) {
  static const weir::Template page(weir::Template::html, "<h1>{{title}}</h1><p>{{body}}</p>");
  return page.render(args).value();
}

json describe(const std::string& name, const std::string& description, const std::vector<std::string>& parameters) {
  json schema = {{"type", "object"}, {"required", parameters}};
  for (const std::string& parameter : parameters) schema["properties"][parameter] = {{"type", "string"}};
  return {{"name", name}, {"description", description}, {"inputSchema", schema}};
}

json list_tools() {
  return {describe("search", "Search the workspace", {"pattern"}),
          describe("git_log", "List the commits of a revision", {"revision"}),
          describe("read_file", "Read a file", {"path"}),
          describe("write_file", "Write a file", {"path", "content"}),
          describe("add_note", "Keep a note", {"title", "body"}),
          describe("find_notes", "Find notes by title", {"title"}),
          describe("render_page", "Make an HTML page", {"title", "body"})};
}

json call_tool(const json& params) {
  const auto reply = [](const std::string& text, bool failed) {
    return json{{"content", {{{"type", "text"}, {"text", text}}}}, {"isError", failed}};
  };
  try {
    const std::string name = params.at("name");
    const Untrusted args = weir::untrusted(params.at("arguments"));
    if (name == "search") return reply(search(args), false);
    if (name == "git_log") return reply(git_log(args), false);
    if (name == "read_file") return reply(read_file(args), false);
    if (name == "write_file") return reply(write_file(args), false);
    if (name == "add_note") return reply(add_note(args), false);
    if (name == "find_notes") return reply(find_notes(args), false);
    if (name == "render_page") return reply(render_page(args), false);
    return reply("no such tool", true);
  } catch (const std::exception& error) {
    return reply(error.what(), true);
  }
}

void serve() {
  for (std::string line; std::getline(std::cin, line);) {
    json request = json::parse(line, nullptr, false);
    if (!request.contains("id")) continue;
    json response = {{"jsonrpc", "2.0"}, {"id", request["id"]}};
    if (request["method"] == "initialize") {
      response["result"] = {{"protocolVersion", "2025-06-18"},
                            {"capabilities", {{"tools", json::object()}}},
                            {"serverInfo", {{"name", "notes"}, {"version", "1"}}}};
    } else if (request["method"] == "ping") {
      response["result"] = json::object();
    } else if (request["method"] == "tools/list") {
      response["result"]["tools"] = list_tools();
    } else if (request["method"] == "tools/call") {
      response["result"] = call_tool(request["params"]);
    } else {
      response["error"] = {{"code", -32601}, {"message", "no such method"}};
    }
    std::cout << response.dump(-1, ' ', false, json::error_handler_t::replace) << '\n' << std::flush;
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: notes-server WORKSPACE DATABASE\n";
    return 2;
  }
  database = weir::Database::sqlite(argv[2]).declare_schema("CREATE TABLE IF NOT EXISTS notes(title, body)");
  root.emplace(argv[1]);
  serve();
}
