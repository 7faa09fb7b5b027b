// The output scan beside a plain SHA-256 of the same bytes, in turns, so that a busy machine slows both alike.
// Each row's `vs_sha256sum` is the scan's time, sandbox included, over that of the program `sha256sum`.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <random>

#include "tests/support/scratch_dir.hpp"
#include "weir/sandbox.hpp"

namespace {

using Clock = std::chrono::steady_clock;

struct Shape {
  const char* name;
  const char* head;
  const char* row;  ///< Each # becomes a random number.
  const char* tail;
};

constexpr Shape log_file{"a.log", "", "# \x1b[32mINFO\x1b[0m GET https://a.invalid/items/# took # ms, # tokens\n", ""};
constexpr Shape csv{"a.csv", "id,change,phone,note\n", "#,-#.5,+1 555 #,\"order #, second part\"\n", ""};
constexpr Shape html{"a.html", "<!DOCTYPE html><table>",
                     "<tr class=row><td>#</td><td><a href='/item/#'>Item #</a></td></tr>\n", "</table>"};
constexpr Shape markdown{"a.md", "# Report\n\n", "- Item **#** is [here](https://a.invalid/#), see `f(#)`.\n", ""};
constexpr Shape sheet{"sheet.xml", "<worksheet xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'>",
                      "<row><c r='A#'><v>#</v></c><c r='B#' t='s'><v>#</v></c></row>", "</worksheet>"};

std::string text_of(const Shape& shape, std::size_t size) {
  std::minstd_rand random(size);
  std::string text = shape.head;
  while (text.size() < size) {
    for (const char c : std::string_view(shape.row)) c == '#' ? text += std::to_string(random() % 100'000) : text += c;
  }
  return text + shape.tail;
}

bool hash(std::vector<std::string> words) {
  words.insert(words.begin(), "sha256sum");
  std::vector<char*> arguments(words.size() + 1);
  std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  int status = 1;
  if (posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), &arguments.back()) == 0)
    waitpid(child, &status, 0);
  posix_spawn_file_actions_destroy(&actions);
  return status == 0;
}

void files(benchmark::State& state, const Shape& shape) {
  const weir::test::ScratchDir dir;
  const std::string text = text_of(shape, state.range(0));
  std::vector<std::string> paths(state.range(1));
  for (std::size_t i = 0; i < paths.size(); ++i) paths[i] = dir.write(std::to_string(i) + shape.name, text);
  const weir::ScannerRunner scanner = weir::Sandbox().scanner();
  std::chrono::duration<double> scanning{};
  std::chrono::duration<double> hashing{};
  while (state.KeepRunning()) {
    const auto start = Clock::now();
    const bool clean = weir::scan_paths({dir.path()}, scanner).value().clean();
    const auto middle = Clock::now();
    if (!hash(paths) || !clean) return state.SkipWithError("the sample was held back, or sha256sum failed");
    hashing += Clock::now() - middle;
    scanning += middle - start;
    state.SetIterationTime(std::chrono::duration<double>(middle - start).count());
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size() * paths.size()));
  state.counters["vs_sha256sum"] = scanning / hashing;
}

void stream(benchmark::State& state) {
  const std::string text = text_of(log_file, state.range(0));
  while (state.KeepRunning()) benchmark::DoNotOptimize(weir::scan_text(text, "stdout"));
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
}

void sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"bytes", "files"})->Args({4096, 1})->Args({4096, 2000})->Args({32 << 20, 1});
  benchmark->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(stream)->Arg(100)->Arg(16 << 20);
BENCHMARK_CAPTURE(files, log, log_file)->Apply(sizes);
BENCHMARK_CAPTURE(files, csv, csv)->Apply(sizes);
BENCHMARK_CAPTURE(files, html, html)->Apply(sizes);
BENCHMARK_CAPTURE(files, markdown, markdown)->Apply(sizes);
BENCHMARK_CAPTURE(files, sheet, sheet)->Apply(sizes);

}  // namespace

BENCHMARK_MAIN();
