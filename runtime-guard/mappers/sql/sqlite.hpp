#pragma once

#include <sqlite3.h>

#include "runtime-guard/mappers/sql/engine.hpp"

namespace weir {

class SqliteEngine;

class SqliteStatement : public SqlStatement {
 public:
  SqliteStatement(const SqliteEngine& engine, sqlite3_stmt* handle)
      : engine_(&engine), handle_(handle, sqlite3_finalize), writes_(sqlite3_stmt_readonly(handle) == 0) {}
  Result<Rows> run(std::span<const Untrusted> values) override { return run_within(values, nullptr); }
  Result<Rows> run_within(std::span<const Untrusted> values, const SqlLimits* limits);
  sqlite3_stmt* handle() const { return handle_.get(); }
  bool writes() const { return writes_; }

 private:
  int bind(std::span<const Untrusted> values);
  Result<Rows> read_rows(const SqlLimits* limits);

  const SqliteEngine* engine_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  bool writes_;
  std::shared_ptr<const std::vector<std::string>> columns_;
  /// How often SQLite had prepared it again, after a change of schema, when `columns_` was read.
  int preparations_ = -1;
};

class SqliteEngine : public SqlEngine {
 public:
  SqliteEngine(const std::string& file, int flags);
  Result<SqliteStatement> compile(const std::string& text);
  Result<std::unique_ptr<SqlStatement>> prepare(const std::string& text, std::size_t placeholders) override;
  Result<void> run_script(const std::string& text) override;
  sqlite3* handle() const { return handle_.get(); }
  /// After some errors SQLite rolls back by itself, and would then commit each later statement on its own.
  bool lost_transaction() const { return in_transaction && sqlite3_get_autocommit(handle()) != 0; }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close_v2};
};

}  // namespace weir
