// Constant statements with bound values, and a reader for queries that the model writes.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/slot.hpp"

namespace weir {

class SqlEngine;

/// Rows and columns count from zero. Past the end, accessors throw std::out_of_range.
class Rows {
 public:
  std::size_t size() const { return columns().empty() ? 0 : cells_.size() / columns().size(); }
  bool empty() const { return cells_.empty(); }
  const std::vector<std::string>& columns() const { return *columns_; }
  /// The rows that an INSERT, UPDATE or DELETE changed.
  std::int64_t changed() const { return changed_; }

  bool is_null(std::size_t row, std::size_t column) const;
  /// Any cell as text. NULL is empty.
  std::string text(std::size_t row, std::size_t column) const;
  /// These two throw Refused for a cell that holds something else.
  std::int64_t integer(std::size_t row, std::size_t column) const;
  double number(std::size_t row, std::size_t column) const;
  /// A list of one record a row, for a Template's section.
  Untrusted records() const;

 private:
  friend struct RowsAccess;
  struct Cell {
    Untrusted::Kind kind;
    /// An integer, a double's bits, or where text starts in `text_`.
    std::int64_t value;
    std::size_t size;
  };
  Rows() = default;
  const Cell& cell(std::size_t row, std::size_t column) const;
  Untrusted value(std::size_t row, std::size_t column) const;

  std::shared_ptr<const std::vector<std::string>> columns_;
  std::vector<Cell> cells_;
  std::string text_;
  std::int64_t changed_ = 0;
};

/// One connection. Copies share it, and threads take turns.
class Database {
 public:
  /// These need Weir::sqlite and Weir::postgres. They throw Refused when they cannot connect.
  static Database sqlite(const std::string& file);
  static Database postgres(const std::string& connection);

  /// Runs constant text of any number of statements, such as a schema. Throws Refused.
  const Database& declare_schema(const std::string& script) const;
  /// Commits if `work` succeeds, and rolls back if it is refused or throws. Other threads wait.
  Result<void> transaction(const std::function<Result<void>()>& work) const;

 private:
  friend class Sql;
  explicit Database(std::shared_ptr<SqlEngine> engine) : engine_(std::move(engine)) {}
  std::shared_ptr<SqlEngine> engine_;
};

/// Thread-safe, and cheap to copy.
class Sql {
 public:
  /// Declares one statement, and throws Refused unless the engine accepts it. `:name` is a bound value, and a scalar
  /// unless in `slots`. `IN (:name)` takes a list slot. `{name}` is replaced by the constant of a choice slot.
  Sql(const Database& database, std::string_view text, const std::vector<Slot>& slots = {});

  Result<Rows> run(Values values = {}) const;
  const std::vector<Slot>& slots() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

struct SqlLimits {
  std::size_t max_rows = 1000;
  std::size_t max_bytes = std::size_t{1} << 20U;
  std::chrono::milliseconds timeout = std::chrono::seconds(5);
};

/// Runs one SELECT that the model wrote, on a read-only connection of its own, over the named tables alone.
/// Thread-safe, and cheap to copy.
class SqlReader {
 public:
  /// These declare, and throw Refused.
  static SqlReader sqlite(const std::string& file, std::vector<std::string> tables, SqlLimits limits = {});
  static SqlReader postgres(const std::string& connection, std::vector<std::string> tables, SqlLimits limits = {});

  Result<Rows> query(const Untrusted& statement) const;

 private:
  explicit SqlReader(std::function<Result<Rows>(const std::string&)> run) : run_(std::move(run)) {}
  std::function<Result<Rows>(const std::string&)> run_;
};

}  // namespace weir
