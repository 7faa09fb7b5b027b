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
  std::optional<std::string> build_dir, config, baseline, shard;
  std::string format = "text", output = "-", sources = "model", colour = "auto";
  /// Further outputs of the same run, each FORMAT=FILE.
  std::vector<std::string> also;
  /// 0 for one on each core.
  unsigned jobs = 0;
  bool no_cache = false, no_shared_headers = false, verbose = false;
  std::string rule;
};

int run_check(const Arguments& arguments);
int run_baseline(const Arguments& arguments);
int run_commands(const Arguments& arguments);
int run_explain(const Arguments& arguments);
int run_ir(const Arguments& arguments);

}  // namespace weir::cli
