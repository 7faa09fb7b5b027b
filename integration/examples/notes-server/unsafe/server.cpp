// An MCP server in which every tool can be injected. Do not deploy it: ../guarded is the same server, fixed.
#include <sqlite3.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

namespace {

using nlohmann::json;

sqlite3* database = nullptr;

std::string output_of(const std::string& command) {
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (!pipe) throw std::runtime_error("cannot run the command");
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  pclose(pipe);
  return output;
}

std::string search(const json& args) {
  return output_of("grep -rnI --exclude-dir=.git -e '" + args.at("pattern").get<std::string>() + "' .");
}

std::string git_log(const json& args) {
  return output_of("git log -20 --format=%s " + args.at("revision").get<std::string>());
}

std::string read_file(const json& args) {
  std::ifstream file(args.at("path").get<std::string>());
  if (!file) throw std::runtime_error("cannot read the file");
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string write_file(const json& args) {
  std::ofstream file(args.at("path").get<std::string>());
  if (!(file << args.at("content").get<std::string>())) throw std::runtime_error("cannot write the file");
  return "written";
}

std::string add_note(const json& args) {
  const std::string title = args.at("title"), body = args.at("body");
  const std::string sql = "INSERT INTO notes VALUES ('" + title + "', '" + body + "')";
  if (sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr)) throw std::runtime_error("cannot add the note");
  return "added";
}

std::string find_notes(const json& args) {
  const std::string sql = "SELECT body FROM notes WHERE title = '" + args.at("title").get<std::string>() + "'";
  sqlite3_stmt* rows = nullptr;
  if (sqlite3_prepare_v2(database, sql.c_str(), -1, &rows, nullptr)) throw std::runtime_error("cannot search");
  std::string found;
  while (sqlite3_step(rows) == SQLITE_ROW) {
    if (const auto* body = sqlite3_column_text(rows, 0)) found.append(reinterpret_cast<const char*>(body)) += '\n';
  }
  sqlite3_finalize(rows);
  return found;
}

std::string render_page(const json& args) {
  const std::string layout = "<h1>" + args.at("title").get<std::string>() + "</h1><p>%1$s</p>";
  char page[65536];
  std::snprintf(page, sizeof page, layout.c_str(), args.at("body").get<std::string>().c_str());
  return page;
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
    const json& args = params.at("arguments");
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
  if (sqlite3_open(argv[2], &database) != SQLITE_OK) return 1;
  sqlite3_exec(database, "CREATE TABLE IF NOT EXISTS notes(title, body)", nullptr, nullptr, nullptr);
  std::filesystem::current_path(argv[1]);
  serve();
}
