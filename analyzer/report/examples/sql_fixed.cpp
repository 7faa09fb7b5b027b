#include <weir/json.hpp>
#include <weir/sql.hpp>

weir::Result<weir::Rows> add_note(const nlohmann::json& request) {
  static const weir::Sql insert(weir::Database::sqlite("notes.db"), "INSERT INTO notes (title) VALUES (:title)");
  return insert.run({weir::untrusted(request["params"]["arguments"]["title"])});
}
