#include <sqlite3.h>

#include <nlohmann/json.hpp>

int add_note(sqlite3* notes, const nlohmann::json& request) {
  const std::string title = request["params"]["arguments"]["title"];
  const std::string insert = "INSERT INTO notes (title) VALUES ('" + title + "')";
  return sqlite3_exec(notes, insert.c_str(), nullptr, nullptr, nullptr);
}
