// Each mapper beside the code that it replaces. The two take turns, and `ratio` is the median over those pairs.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sqlite3.h>

#include <algorithm>
#include <cstdio>

#include "tests/support/scratch_dir.hpp"
#include "weir/command.hpp"
#include "weir/sql.hpp"

namespace {

double seconds_each(int batch, const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < batch; ++i) work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / batch;
}

void compare(benchmark::State& state, int batch, const auto& mapper, const auto& plain) {
  std::vector<std::pair<double, double>> pairs;
  while (state.KeepRunning()) {
    const double first = seconds_each(batch, mapper);
    const double second = seconds_each(batch, plain);
    pairs.emplace_back(first / second, second);
  }
  std::ranges::sort(pairs);
  state.counters["ratio"] = pairs[pairs.size() / 2].first;
  state.counters["plain_us"] = pairs[pairs.size() / 2].second * 1e6;
}

/// The argument is 1 to give plain `open` a path relative to the working directory, and 0 for the joined one.
void root_open(benchmark::State& state) {
  const weir::test::ScratchDir scratch;
  const std::string name = "src/notes/main.cpp";
  const std::string joined = scratch.write(name, "x");
  const weir::Root root(scratch.path());
  const weir::Untrusted path = name;
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path());
  const char* plain = state.range(0) == 1 ? name.c_str() : joined.c_str();
  compare(state, 200, [&] { root.open(path).value(); }, [&] { close(open(plain, O_RDONLY | O_CLOEXEC)); });
  std::filesystem::current_path(before);
}
BENCHMARK(root_open)->Arg(0)->Arg(1)->Iterations(500);

/// The argument is the bytes of output.
void command_run(benchmark::State& state) {
  const weir::test::ScratchDir scratch;
  const std::string line = "cat " + scratch.write("file", std::string(state.range(0), 'x')).string();
  const weir::Command cat(weir::Root(scratch.path()), {"cat", weir::slot::path("file")});
  const auto by_shell = [&] {
    FILE* pipe = popen(line.c_str(), "r");  // NOLINT(bugprone-command-processor)
    std::string output;
    char buffer[16384];
    while (const std::size_t size = std::fread(buffer, 1, sizeof buffer, pipe)) output.append(buffer, size);
    pclose(pipe);
  };
  compare(state, 1, [&] { cat.run({"file"}).value(); }, by_shell);
}
BENCHMARK(command_run)->Arg(100)->Arg(4 << 20)->Iterations(300);

/// The arguments are the rows that a query gives, and 1 for a database in memory.
void sql_run(benchmark::State& state) {
  const weir::test::ScratchDir scratch;
  const std::string file = state.range(1) == 1 ? ":memory:" : (scratch.path() / "db").string();
  const std::string schema =
      "CREATE TABLE IF NOT EXISTS notes AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < "
      "10000) SELECT n AS id, 'note ' || n AS title, hex(randomblob(30)) AS body FROM c;"
      "CREATE INDEX IF NOT EXISTS titles ON notes(title)";
  const char* text = "SELECT id, body FROM notes WHERE title >= :title ORDER BY title LIMIT :count";
  const weir::Sql select(weir::Database::sqlite(file).declare_schema(schema), text);
  sqlite3* database = nullptr;
  sqlite3_stmt* statement = nullptr;
  sqlite3_open(file.c_str(), &database);
  sqlite3_exec(database, schema.c_str(), nullptr, nullptr, nullptr);
  sqlite3_prepare_v2(database, text, -1, &statement, nullptr);

  const std::string title = "note 4321";
  const auto by_hand = [&] {
    sqlite3_bind_text(statement, 1, title.data(), title.size(), SQLITE_STATIC);
    sqlite3_bind_int64(statement, 2, state.range(0));
    std::vector<std::pair<std::int64_t, std::string>> rows;
    while (sqlite3_step(statement) == SQLITE_ROW) {
      rows.emplace_back(sqlite3_column_int64(statement, 0),
                        reinterpret_cast<const char*>(sqlite3_column_text(statement, 1)));
    }
    sqlite3_reset(statement);
    benchmark::DoNotOptimize(rows);
  };
  compare(state, state.range(0) == 1 ? 100 : 1, [&] { select.run({title, state.range(0)}).value(); }, by_hand);
  sqlite3_finalize(statement);
  sqlite3_close(database);
}
BENCHMARK(sql_run)->ArgsProduct({{1, 1000}, {0, 1}})->Iterations(500);

}  // namespace

BENCHMARK_MAIN();
