#include "runtime-guard/enforce/confinement.hpp"

#include <fcntl.h>

#include <algorithm>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/files.hpp"

namespace weir::enforcement {
namespace {

using Access = sandbox::Ruleset::Access;
using Paths = std::vector<std::string>;

constexpr const char* home_credentials[] = {".ssh",
                                            ".gnupg",
                                            ".aws",
                                            ".azure",
                                            ".kube",
                                            ".docker",
                                            ".oci",
                                            ".netrc",
                                            ".git-credentials",
                                            ".npmrc",
                                            ".pypirc",
                                            ".pgpass",
                                            ".my.cnf",
                                            ".s3cfg",
                                            ".boto",
                                            ".vault-token",
                                            ".password-store",
                                            ".pki",
                                            ".mozilla",
                                            ".thunderbird",
                                            ".bash_history",
                                            ".zsh_history",
                                            ".claude",
                                            ".claude.json",
                                            ".codex",
                                            ".gemini",
                                            ".cursor",
                                            ".gem/credentials",
                                            ".cargo/credentials",
                                            ".cargo/credentials.toml",
                                            ".m2/settings.xml",
                                            ".gradle/gradle.properties",
                                            ".terraform.d/credentials.tfrc.json",
                                            ".cache/huggingface/token",
                                            ".local/share/keyrings",
                                            ".local/share/kwalletd",
                                            ".config/gcloud",
                                            ".config/gh",
                                            ".config/glab-cli",
                                            ".config/git/credentials",
                                            ".config/op",
                                            ".config/rclone",
                                            ".config/sops",
                                            ".config/doctl",
                                            ".config/Claude",
                                            ".config/github-copilot",
                                            ".config/google-chrome",
                                            ".config/chromium",
                                            ".config/BraveSoftware",
                                            ".config/microsoft-edge"};

constexpr const char* system_credentials[] = {"/etc/shadow",   "/etc/shadow-",     "/etc/gshadow",
                                              "/etc/gshadow-", "/etc/ssl/private", "/run/secrets"};

Paths hidden_paths(const rules::GuardPolicy& guard) {
  Paths written = guard.hide;
  written.insert(written.end(), std::begin(system_credentials), std::end(system_credentials));
  for (const std::string& home : home_folders()) {
    for (const char* name : home_credentials) written.push_back(home + '/' + name);
  }
  Paths hidden;
  for (const std::string& path : written) {
    std::error_code missing;
    const std::string real = std::filesystem::canonical(path, missing);
    if (!missing) hidden.push_back(real);
  }
  return hidden;
}

/// Landlock has no exceptions, so a folder that holds a hidden path is allowed child by child.
void allow_except(sandbox::Ruleset& ruleset, const std::string& path, Access access, const Paths& hidden) {
  if (std::ranges::count(hidden, path) > 0) return;
  if (std::ranges::any_of(hidden, [&](const std::string& secret) { return is_within(secret, {path}); })) {
    for (const std::string& name : sandbox::list_folder(AT_FDCWD, path)) {
      allow_except(ruleset, std::filesystem::path(path) / name, access, hidden);
    }
  } else if (const Descriptor file(open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)); file) {
    ruleset.allow(file.get(), access);
  }
}

}  // namespace

sandbox::Ruleset confinement_for(const Settings& settings) {
  const int abi = sandbox::kernel_landlock_abi();
  if (abi <= 0) {
    throw sandbox::Failure(
        "Landlock is unavailable; use Linux 5.13 or later with 'landlock' in lsm=, or choose "
        "--dangerously-without-landlock");
  }
  // Later versions also cut a server off from the terminal and from the sockets of databases.
  sandbox::Ruleset ruleset(std::min(abi, landlock_abi_for_truncation));
  const rules::GuardPolicy& guard = settings.guard;
  const Paths hidden = hidden_paths(guard);
  ruleset.allow("/", Access::list);
  allow_except(ruleset, "/", Access::read, hidden);
  for (const std::string& path : guard.read) ruleset.allow(path, Access::read);
  for (const std::string& path : guard.roots) allow_except(ruleset, path, Access::write, hidden);
  for (const std::string& path : guard.write) {
    // Naming a credential itself lifts the rule for it.
    allow_except(ruleset, path, Access::write, std::ranges::count(hidden, path) > 0 ? Paths{} : hidden);
  }
  for (const char* path : {"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts"}) {
    ruleset.allow(path, Access::device);
  }
  ruleset.allow("/dev/shm", Access::write);
  return ruleset;
}

}  // namespace weir::enforcement
