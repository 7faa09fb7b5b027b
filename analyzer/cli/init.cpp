// `weir init`: writes a commented weir.yaml and a CI file, and never replaces a file.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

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

bool holds(const fs::path& repository, const std::string& name, std::string_view text) {
  return llvm::StringRef(findings::SourceText(repository, {}).whole(ir::intern(name))).contains(text);
}

std::string likely_ci(const fs::path& repository) {
  return is_there(repository / ".gitlab-ci.yml") || holds(repository, ".git/config", "gitlab") ? "gitlab" : "github";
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

void check_source(const std::string& ci, llvm::StringRef from) {
  const bool is_github = ci == "github";
  if (llvm::Regex(is_github ? "^[[:alnum:]_-]+/[[:alnum:]._-]+$" : "^[[:alnum:]][[:alnum:]/._:@-]*$").match(from) &&
      !from.contains("//")) {
    return;
  }
  throw std::runtime_error("--from takes " + std::string(is_github ? "OWNER/REPOSITORY" : "an image's name") +
                           ", not '" + from.str() + "'");
}

/// Weir has no one public address, so only its user knows where CI can get it.
std::string how_to_fill(const std::string& ci, const std::string& file, const std::string& placeholder) {
  return "\n" + file + " cannot run until you replace " + placeholder + " in it with\n" +
         (ci == "github"
              ? "a GitHub repository that holds Weir's own source: the one that you cloned, or a copy that you push.\n"
              : "an image of Weir in a registry that your runners can read. In Weir's own source, run:\n"
                "  docker build -f integration/container/Containerfile -t IMAGE . && docker push IMAGE\n");
}

}  // namespace

int run_init(const Arguments& arguments) {
  const fs::path repository = findings::find_repository(fs::current_path()).value_or(fs::current_path());
  const std::string ci = arguments.ci.value_or(likely_ci(repository));
  const std::string placeholder = ci == "github" ? "OWNER/weir" : "REGISTRY/weir";
  const std::string from = arguments.from.value_or(placeholder);
  check_source(ci, from);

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
    const bool ours = included && holds(repository, ".gitlab-ci.yml", "weir-ci");
    if (!ours) done += add_file(repository, name, llvm::join(llvm::split(text, placeholder), from));
    if (included && !ours) next += "  add 'include: {local: " + name + "}' to .gitlab-ci.yml\n";
    const std::string file = ours ? ".gitlab-ci.yml" : name;
    if (holds(repository, file, placeholder)) next += how_to_fill(ci, file, placeholder);
  }
  write_output("-", done + "\nNext:\n" + next);
  return 0;
}

}  // namespace weir::cli
