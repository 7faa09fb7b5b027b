// SQLite's authorizer is not told of columns read by USING or NATURAL joins. So it decides only the kind of statement,
// and tables are checked in the compiled program, which has to open each one that it reads.
#include <algorithm>
#include <set>

#include "runtime-guard/mappers/sql/sqlite.hpp"

namespace weir {
namespace {

using Clock = std::chrono::steady_clock;

/// A short query can make SQLite take gigabytes as it compiles, and its only limit on memory is for the whole process.
/// So while queries run, that limit is what was in use before them, and an allowance for each.
class MemoryAllowance {
 public:
  explicit MemoryAllowance(std::int64_t bytes) : bytes_(bytes) {
    const std::lock_guard lock(mutex);
    if (uses_before.empty()) {
      own_hard_limit = sqlite3_hard_heap_limit64(-1);
      own_soft_limit = sqlite3_soft_heap_limit64(-1);
    }
    use_before_ = uses_before.insert(sqlite3_memory_used());
    allowed += bytes_;
    set_limits();
  }
  MemoryAllowance(const MemoryAllowance&) = delete;
  ~MemoryAllowance() {
    const std::lock_guard lock(mutex);
    uses_before.erase(use_before_);
    allowed -= bytes_;
    set_limits();
  }

 private:
  static void set_limits() {
    const std::int64_t limit = uses_before.empty() ? own_hard_limit : *uses_before.begin() + allowed;
    sqlite3_hard_heap_limit64(own_hard_limit > 0 ? std::min(limit, own_hard_limit) : limit);
    sqlite3_soft_heap_limit64(own_soft_limit);
  }

  /// Guards the other static members.
  static inline std::mutex mutex;
  static inline std::multiset<std::int64_t> uses_before;
  static inline std::int64_t allowed = 0, own_hard_limit = 0, own_soft_limit = 0;

  std::int64_t bytes_;
  std::multiset<std::int64_t>::iterator use_before_;
};

class Reader {
 public:
  Reader(const std::string& file, std::vector<std::string> tables, SqlLimits limits)
      : engine_(file, SQLITE_OPEN_READONLY), tables_(std::move(tables)), limits_(limits) {
    sqlite3* database = engine_.handle();
    sqlite3_limit(database, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_limit(database, SQLITE_LIMIT_LENGTH,
                  static_cast<int>(std::clamp<std::size_t>(limits.max_bytes, 65536, INT32_MAX)));
    sqlite3_limit(database, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 1000);
    // SQLite's default, which some builds raise or lift. Compiling recurses this deep on the caller's stack.
    sqlite3_limit(database, SQLITE_LIMIT_EXPR_DEPTH, 1000);
    sqlite3_set_authorizer(database, authorize, this);
    allowed_storage().value();
    const auto is_late = [](void* self) -> int { return Clock::now() > static_cast<Reader*>(self)->deadline_; };
    sqlite3_progress_handler(database, 100, is_late, this);
    // No step is taken while it waits for a writer.
    const auto waits_on = [](void* self, int) -> int {
      sqlite3_sleep(1);
      return Clock::now() <= static_cast<Reader*>(self)->deadline_;
    };
    sqlite3_busy_handler(database, waits_on, this);
  }

  Result<Rows> query(const std::string& text) {
    const std::lock_guard lock(engine_.mutex);
    const std::int64_t longest_value = sqlite3_limit(engine_.handle(), SQLITE_LIMIT_LENGTH, -1);
    const MemoryAllowance allowance(std::max<std::int64_t>(256 << 20, 8 * longest_value));
    deadline_ = Clock::now() + limits_.timeout;
    // One snapshot, so that the schema cannot change between the check and the run.
    if (const Result<void> begun = engine_.run_script("BEGIN"); !begun) return begun.refusal();
    Result<Rows> rows = check_and_run(text);
    if (!rows && Clock::now() > deadline_ && rows.refusal().rule == "database") rows = out_of_time();
    deadline_ = Clock::time_point::max();
    std::ignore = engine_.run_script("ROLLBACK");
    return rows;
  }

 private:
  static int authorize(void* self, int action, const char*, const char* function, const char*, const char*) {
    // Virtual tables run statements of their own as they are read.
    if (!static_cast<Reader*>(self)->compiling_model_text_) return SQLITE_OK;
    if (action == SQLITE_FUNCTION) {
      const bool unsafe = equal_ignoring_case(function, "load_extension") ||
                          equal_ignoring_case(function, "fts3_tokenizer") ||
                          equal_ignoring_case(function, "rtreecheck");
      return unsafe ? SQLITE_DENY : SQLITE_OK;
    }
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ? SQLITE_OK : SQLITE_DENY;
  }

  Result<Rows> select(const std::string& text, std::span<const Untrusted> values = {}) {
    Result<SqliteStatement> statement = engine_.compile(text);
    if (!statement) return statement.refusal();
    return statement->run(values);
  }

  /// The root page of each table and index that the statement opens, and the address of each virtual table.
  Result<std::set<std::string>> storage_of(const std::string& text) {
    const Result<Rows> program = select("EXPLAIN " + text);
    if (!program) return program.refusal();
    enum Column { opcode = 1, p2 = 3, p3 = 4, p4 = 5 };
    std::set<std::string> opened;
    for (std::size_t i = 0; i < program->size(); ++i) {
      const std::string name = program->text(i, opcode);
      if (name == "OpenRead" || name == "ReopenIdx") opened.insert(program->text(i, p3) + ":" + program->text(i, p2));
      if (name == "VOpen") opened.insert(program->text(i, p4));
    }
    return opened;
  }

  Result<std::set<std::string>> allowed_storage() {
    std::set<std::string> allowed;
    std::string virtual_tables = "SELECT 1 FROM json_each(''), json_tree('')";
    if (sqlite3_libversion_number() >= 3'051'000) virtual_tables += ", jsonb_each(''), jsonb_tree('')";
    for (const std::string& table : tables_) {
      const Untrusted name = table;
      const Result<Rows> parts = select(
          "SELECT '0:' || rootpage, printf('\"%w\"', name) FROM sqlite_master WHERE tbl_name = ?1 COLLATE NOCASE AND "
          "type IN ('table', 'index')",
          {&name, 1});
      if (!parts) return parts.refusal();
      if (parts->empty()) return Refusal{"", "table", "there is no table '" + table + "'; for a view, name its tables"};
      for (std::size_t i = 0; i < parts->size(); ++i) allowed.insert(parts->text(i, 0));
      if (parts->text(0, 0) == "0:0") virtual_tables += " UNION ALL SELECT 1 FROM " + parts->text(0, 1);
    }
    Result<std::set<std::string>> addresses = storage_of(virtual_tables);
    if (addresses) addresses->merge(allowed);
    return addresses;
  }

  Result<Rows> check_and_run(const std::string& text) {
    const Result<std::set<std::string>> allowed = allowed_storage();
    if (!allowed) return allowed.refusal();
    compiling_model_text_ = true;
    Result<SqliteStatement> statement = engine_.compile(text);
    compiling_model_text_ = false;
    if (!statement) return statement.refusal();
    if (statement->writes() || sqlite3_column_count(statement->handle()) == 0) {
      return Refusal{"", "read-only", "must be one SELECT"};
    }
    const Result<std::set<std::string>> opened = storage_of(text);
    if (!opened) return opened.refusal();
    if (!std::ranges::includes(*allowed, *opened)) return unnamed_table(tables_);
    return statement->run_within({}, &limits_);
  }

  SqliteEngine engine_;
  const std::vector<std::string> tables_;
  const SqlLimits limits_;
  /// The engine's mutex guards these two.
  Clock::time_point deadline_ = Clock::time_point::max();
  bool compiling_model_text_ = false;
};

}  // namespace

SqlReader SqlReader::sqlite(const std::string& file, std::vector<std::string> tables, SqlLimits limits) {
  const auto reader = std::make_shared<Reader>(file, std::move(tables), limits);
  return SqlReader([reader](const std::string& text) { return reader->query(text); });
}

}  // namespace weir
