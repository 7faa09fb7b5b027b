// `weir init`: writes a commented weir.yaml and a CI file, and never replaces a file.
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "analyzer/cli/commands.hpp"
#include "analyzer/cli/console.hpp"
#include "analyzer/findings/outcome.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;

const std::map<std::string_view, std::string_view> templates = {
#include "templates.inc"
};

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

std::string likely_ci(const fs::path& repository) {
  if (is_there(repository / ".gitlab-ci.yml")) return "gitlab";
  const findings::SourceText files(repository, {});
  return llvm::StringRef(files.whole(ir::intern(".git/config"))).contains("gitlab") ? "gitlab" : "github";
}

/// Returns the line that says what was done.
std::string add_file(const fs::path& repository, const fs::path& name, std::string_view text) {
  const fs::path file = repository / name;
  const std::string shown = report::printable(file.lexically_proximate(fs::current_path()).string());
  if (is_there(file)) return "kept " + shown + ", which is already there\n";
  if (fs::weakly_canonical(file) != file) throw std::runtime_error("will not write " + shown + " through a link");
  fs::create_directories(file.parent_path());
  write_output(file, text);
  return "wrote " + shown + "\n";
}

}  // namespace

int run_init(const Arguments& arguments) {
  const fs::path repository = findings::find_repository(fs::current_path()).value_or(fs::current_path());
  const std::string ci = arguments.ci.value_or(likely_ci(repository));
  const std::string placeholder = ci == "github" ? "OWNER/weir" : "REGISTRY/weir";
  const std::string from = arguments.from.value_or(placeholder);
  const auto in_name = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("/-._:@").contains(c); };
  if (from.empty() || !std::ranges::all_of(from, in_name)) {
    throw std::runtime_error("--from takes OWNER/REPOSITORY or an image's name, not '" + from + "'");
  }

  std::string done = add_file(repository, "weir.yaml", templates.at("starter.yaml"));
  std::string next =
      "  weir check                                   see today's findings\n"
      "  weir baseline --output weir-baseline.json    record them, so that only new ones fail\n";
  if (ci != "none") {
    const std::string_view text = templates.at(ci == "github" ? "workflow.yml" : "weir.gitlab-ci.yml");
    const bool included = ci == "gitlab" && is_there(repository / ".gitlab-ci.yml");
    const std::string name = ci == "github" ? ".github/workflows/weir.yml"
                             : included     ? ".gitlab/weir.yml"
                                            : ".gitlab-ci.yml";
    const bool ours =
        included &&
        llvm::StringRef(findings::SourceText(repository, {}).whole(ir::intern(".gitlab-ci.yml"))).contains("weir-ci");
    if (!ours) done += add_file(repository, name, llvm::join(llvm::split(text, placeholder), from));
    if (included && !ours) next += "  add 'include: {local: " + name + "}' to .gitlab-ci.yml\n";
    if (!arguments.from && !ours) next += "  in " + name + ", replace " + placeholder + " with where you keep Weir\n";
  }
  write_output("-", done + "\nNext:\n" + next);
  return 0;
}

}  // namespace weir::cli
