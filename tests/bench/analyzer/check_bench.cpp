// check_bench WEIR FOLDER...: the CPU time of `weir check` against that of `clang -fsyntax-only` on the same files.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>

namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;

struct Cost {
  double cpu = 0, wall = 0;
  std::uint64_t peak_kib = 0;
  int status = 0;

  void operator+=(const Cost& other) {
    cpu += other.cpu;
    wall += other.wall;
    peak_kib = std::max(peak_kib, other.peak_kib);
  }
};

struct Costs {
  Cost parse, cold, warm, parse_edited, edited;
};

Cost run(const std::vector<std::string>& command, const std::string& output = "") {
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  std::optional<llvm::sys::ProcessStatistics> used;
  const auto start = std::chrono::steady_clock::now();
  const int status =
      llvm::sys::ExecuteAndWait(words[0], words, {}, {{""}, {output}, {""}}, 0, 0, nullptr, nullptr, &used);
  if (!used) throw std::runtime_error("cannot run " + command[0]);
  return {Seconds(used->TotalTime).count(), Seconds(std::chrono::steady_clock::now() - start).count(), used->PeakMemory,
          status};
}

std::vector<std::vector<std::string>> commands_of(const std::string& weir, const fs::path& tree) {
  const std::string output = tree.string() + ".json";
  if (run({weir, "commands", tree}, output).status != 0) throw std::runtime_error("weir commands failed");
  const auto entries = llvm::cantFail(llvm::json::parse((*llvm::MemoryBuffer::getFile(output))->getBuffer()));
  std::vector<std::vector<std::string>> commands;
  for (const llvm::json::Value& entry : *entries.getAsArray()) {
    llvm::json::Path::Root where;
    fromJSON(*entry.getAsObject()->get("arguments"), commands.emplace_back(), where);
    std::ranges::replace(commands.back(), std::string("-c"), std::string("-fsyntax-only"));
  }
  if (commands.empty()) throw std::runtime_error("no sources");
  return commands;
}

Costs measure(const std::string& weir, const fs::path& folder, const fs::path& scratch) {
  const fs::path tree = scratch / "tree";
  fs::create_directories(tree / ".git");
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (entry.filename() == ".git") continue;
    fs::copy(entry, tree / entry.filename(), fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
  setenv("WEIR_CACHE_DIR", (scratch / "cache").c_str(), 1);
  const auto check = [&] {
    const Cost cost = run({weir, "check", tree});
    if (cost.status != 0 && cost.status != 1 && cost.status != 3) throw std::runtime_error("weir check failed");
    return cost;
  };

  // The checks run halfway through the parses, so that a changing load falls on both alike.
  Costs costs;
  int rejected = 0;
  const auto commands = commands_of(weir, tree);
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const Cost parse = run(commands[index]);
    costs.parse += parse;
    rejected += parse.status != 0 ? 1 : 0;
    if (index != commands.size() / 2) continue;
    costs.parse_edited = parse;
    costs.cold = check();
    costs.warm = check();
    // A link may lead out of the copy.
    const fs::path edited = fs::canonical(commands[index].back());
    if (!edited.string().starts_with(fs::canonical(tree).string())) throw std::runtime_error("a source is a link");
    std::ofstream(edited, std::ios::app) << "\nint weir_benchmark_edit(void);\n";
    costs.edited = check();
  }
  std::printf("%s: %zu units, %d with errors in Clang\n", folder.c_str(), commands.size(), rejected);
  return costs;
}

void print(const Costs& costs) {
  std::printf("  clang -fsyntax-only %8.3f s CPU\n", costs.parse.cpu);
  const auto row = [](const char* name, const Cost& cost, const Cost& base, const char* of) {
    std::printf("  weir check, %-7s %8.3f s CPU  %6.1f%% of %s (%.1fx)  %.1f cores  %.0f MiB\n", name, cost.cpu,
                100 * cost.cpu / base.cpu, of, base.cpu / cost.cpu, cost.cpu / cost.wall, cost.peak_kib / 1024.0);
  };
  row("cold", costs.cold, costs.parse, "the parse");
  row("warm", costs.warm, costs.parse, "the parse");
  row("edited", costs.edited, costs.parse_edited, "that file's parse");
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  llvm::SmallString<128> scratch;
  if (argc < 3 || llvm::sys::fs::createUniqueDirectory("weir-bench", scratch)) {
    std::fputs("usage: check_bench WEIR FOLDER...\n", stderr);
    return 2;
  }
  Costs total;
  int status = 0;
  for (const char* folder : llvm::ArrayRef(argv + 2, argv + argc)) {
    try {
      const Costs costs = measure(argv[1], folder, scratch.c_str());
      print(costs);
      for (const auto part : {&Costs::parse, &Costs::cold, &Costs::warm, &Costs::parse_edited, &Costs::edited}) {
        total.*part += costs.*part;
      }
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", folder, error.what());
      status = 1;
    }
    fs::remove_all(scratch.c_str());
  }
  if (argc > 3 && status == 0) {
    std::puts("total");
    print(total);
  }
  return status;
}
