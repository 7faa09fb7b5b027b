// The subcommands, apart from the parsing of their options. Each returns the exit status, or throws.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace weir::cli {

inline constexpr int could_not_run = 2;

struct Arguments {
  std::vector<std::string> paths;
  /// What follows `--`.
  std::vector<std::string> flags;
  std::optional<std::string> build_dir, config, format, baseline, base, shard, doctor, log, title;
  std::string output = "-", sources = "model", colour = "auto", policy = "head";
  /// Further outputs of the same run, each FORMAT=FILE.
  std::vector<std::string> also;
  /// 0 for one on each core.
  unsigned jobs = 0;
  bool no_cache = false, no_shared_headers = false, verbose = false, fix = false;
  std::string rule;
  /// For `weir init`.
  std::optional<std::string> ci, from;
};

int run_check(const Arguments& arguments);
int run_baseline(const Arguments& arguments);
int run_report(const Arguments& arguments);
int run_init(const Arguments& arguments);
int run_commands(const Arguments& arguments);
int run_explain(const Arguments& arguments);
int run_lsp(const Arguments& arguments);
int run_ir(const Arguments& arguments);

}  // namespace weir::cli
