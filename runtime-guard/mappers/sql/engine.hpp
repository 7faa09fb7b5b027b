// What Sql needs of a database.
#pragma once

#include <bit>
#include <mutex>
#include <span>

#include "runtime-guard/mappers/filling.hpp"
#include "weir/sql.hpp"

namespace weir {

struct RowsAccess {
  static Rows with_columns(std::shared_ptr<const std::vector<std::string>> columns) {
    Rows rows;
    rows.cells_.reserve(columns->size());
    rows.columns_ = std::move(columns);
    return rows;
  }
  static void add_null(Rows& rows) { rows.cells_.push_back({Untrusted::Kind::null, 0, 0}); }
  static void add_integer(Rows& rows, std::int64_t value) {
    rows.cells_.push_back({Untrusted::Kind::integer, value, 0});
  }
  static void add_number(Rows& rows, double value) {
    rows.cells_.push_back({Untrusted::Kind::number, std::bit_cast<std::int64_t>(value), 0});
  }
  static void add_text(Rows& rows, std::string_view text) {
    rows.cells_.push_back({Untrusted::Kind::text, static_cast<std::int64_t>(rows.text_.size()), text.size()});
    // Making a string costs less than growing an empty one.
    if (rows.text_.empty()) {
      rows.text_ = std::string(text);
    } else {
      rows.text_ += text;
    }
  }
  static void set_changed(Rows& rows, std::int64_t count) { rows.changed_ = count; }
  static Result<void> check_limits(const Rows& rows, const SqlLimits& limits);
};

inline Refusal out_of_time() { return {"", "time-limit", "ran out of time; ask for less"}; }

inline Refusal failed_transaction() { return {"", "database", "a statement of the transaction failed"}; }

inline Refusal unnamed_table(const std::vector<std::string>& tables) {
  std::string names;
  for (const std::string& table : tables) names.append(names.empty() ? "" : ", ").append(table);
  return {"", "table", "may read only these tables: " + names};
}

class SqlStatement {
 public:
  virtual ~SqlStatement() = default;
  /// One scalar for each placeholder.
  virtual Result<Rows> run(std::span<const Untrusted> values) = 0;
};

class SqlEngine {
 public:
  enum class Dialect : std::uint8_t { sqlite, postgres };

  explicit SqlEngine(Dialect dialect) : dialect(dialect) {}
  virtual ~SqlEngine() = default;
  /// Refuses anything but one statement with that many placeholders.
  virtual Result<std::unique_ptr<SqlStatement>> prepare(const std::string& text, std::size_t placeholders) = 0;
  virtual Result<void> run_script(const std::string& text) = 0;

  const Dialect dialect;
  /// Guards the connection, its statements and `in_transaction`.
  std::recursive_mutex mutex;
  bool in_transaction = false;
};

}  // namespace weir
