#include "runtime-guard/mappers/sql/sqlite.hpp"

namespace weir {
namespace {

Refusal last_error(sqlite3* database) {
  const int code = sqlite3_errcode(database);
  if (code == SQLITE_INTERRUPT) return out_of_time();
  if (code == SQLITE_AUTH) return {"", "read-only", "must be one SELECT"};
  if (code == SQLITE_TOOBIG) return {"", "too-large", "makes or reads a value that is too large"};
  if (code == SQLITE_NOMEM) return {"", "too-large", "needs too much memory"};
  // The full message of this one names the file.
  return {"", "database", code == SQLITE_CANTOPEN ? sqlite3_errstr(code) : sqlite3_errmsg(database)};
}

void add_cell(Rows& rows, sqlite3_value* cell) {
  switch (const int type = sqlite3_value_type(cell)) {
    case SQLITE_NULL:
      return RowsAccess::add_null(rows);
    case SQLITE_INTEGER:
      return RowsAccess::add_integer(rows, sqlite3_value_int64(cell));
    case SQLITE_FLOAT:
      return RowsAccess::add_number(rows, sqlite3_value_double(cell));
    default:
      const void* bytes = type == SQLITE_BLOB ? sqlite3_value_blob(cell) : sqlite3_value_text(cell);
      return RowsAccess::add_text(rows, std::string_view(static_cast<const char*>(bytes), sqlite3_value_bytes(cell)));
  }
}

}  // namespace

int SqliteStatement::bind(std::span<const Untrusted> values) {
  int code = SQLITE_OK;
  for (int place = 1; code == SQLITE_OK && place <= std::ssize(values); ++place) {
    const Untrusted& value = values[place - 1];
    const std::string& text = UntrustedAccess::text(value);
    switch (value.kind()) {
      case Untrusted::Kind::text:
        code = sqlite3_bind_text64(handle(), place, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
        break;
      case Untrusted::Kind::integer:
        code = sqlite3_bind_int64(handle(), place, UntrustedAccess::integer(value));
        break;
      case Untrusted::Kind::boolean:
        code = sqlite3_bind_int(handle(), place, UntrustedAccess::boolean(value));
        break;
      case Untrusted::Kind::number:
        code = sqlite3_bind_double(handle(), place, UntrustedAccess::number(value));
        break;
      default:
        code = sqlite3_bind_null(handle(), place);
    }
  }
  return code;
}

Result<Rows> SqliteStatement::read_rows(const SqlLimits* limits) {
  sqlite3* database = engine_->handle();
  const std::int64_t changed_before = writes_ ? sqlite3_total_changes64(database) : 0;
  int code = sqlite3_step(handle());
  if (const int count = sqlite3_stmt_status(handle(), SQLITE_STMTSTATUS_REPREPARE, 0); count != preparations_) {
    std::vector<std::string> names(sqlite3_column_count(handle()));
    for (int i = 0; i < std::ssize(names); ++i) names[i] = sqlite3_column_name(handle(), i);
    columns_ = std::make_shared<const std::vector<std::string>>(std::move(names));
    preparations_ = count;
  }
  Rows rows = RowsAccess::with_columns(columns_);
  for (const int width = static_cast<int>(columns_->size()); code == SQLITE_ROW; code = sqlite3_step(handle())) {
    for (int i = 0; i < width; ++i) {
      // Such a value is safe to read while no other thread uses the connection.
      add_cell(rows, sqlite3_column_value(handle(), i));
      if (!limits) continue;
      if (const Result<void> fits = RowsAccess::check_limits(rows, *limits); !fits) return fits.refusal();
    }
  }
  if (code != SQLITE_DONE) return last_error(database);
  if (writes_ && sqlite3_total_changes64(database) != changed_before) {
    RowsAccess::set_changed(rows, sqlite3_changes64(database));
  }
  return rows;
}

Result<Rows> SqliteStatement::run_within(std::span<const Untrusted> values, const SqlLimits* limits) {
  if (engine_->lost_transaction()) return failed_transaction();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> reset_afterwards(handle(), sqlite3_reset);
  if (bind(values) != SQLITE_OK) return last_error(engine_->handle());
  return read_rows(limits);
}

SqliteEngine::SqliteEngine(const std::string& file, int flags) : SqlEngine(Dialect::sqlite) {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(file.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (code != SQLITE_OK) refuse_declaration("", "database", sqlite3_errstr(code));
  sqlite3_busy_timeout(opened, 5000);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
}

Result<SqliteStatement> SqliteEngine::compile(const std::string& text) {
  sqlite3_stmt* compiled = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(handle(), text.c_str(), -1, &compiled, &rest) != SQLITE_OK) return last_error(handle());
  SqliteStatement statement(*this, compiled);
  const int code = sqlite3_prepare_v2(handle(), rest, -1, &compiled, nullptr);
  const SqliteStatement second(*this, compiled);
  if (!statement.handle() || code != SQLITE_OK || second.handle()) {
    return Refusal{"", "one-statement", "must be exactly one statement"};
  }
  return statement;
}

Result<std::unique_ptr<SqlStatement>> SqliteEngine::prepare(const std::string& text, std::size_t placeholders) {
  Result<SqliteStatement> statement = compile(text);
  if (!statement) return statement.refusal();
  if (static_cast<std::size_t>(sqlite3_bind_parameter_count(statement->handle())) != placeholders) {
    return Refusal{"", "declaration", "write each placeholder as :name"};
  }
  return {std::make_unique<SqliteStatement>(std::move(*statement))};
}

Result<void> SqliteEngine::run_script(const std::string& text) {
  if (lost_transaction()) return failed_transaction();
  if (sqlite3_exec(handle(), text.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) return last_error(handle());
  return {};
}

Database Database::sqlite(const std::string& file) {
  return Database(std::make_shared<SqliteEngine>(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE));
}

}  // namespace weir
