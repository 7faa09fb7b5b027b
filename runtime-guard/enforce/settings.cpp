#include "runtime-guard/enforce/settings.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "rules/yaml_reader.hpp"

namespace weir::enforcement {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/// A client's config is not read by a shell, so `~/` is expanded here.
void add_paths(const Paths& written, const fs::path& base, bool must_exist, Paths& paths) {
  for (const std::string& path : written) {
    const Paths homes = path.starts_with("~/") ? home_folders() : Paths{};
    const fs::path full = homes.empty() ? base / path : fs::path(homes[0]) / path.substr(2);
    std::error_code error;
    const fs::path real = must_exist ? fs::canonical(full, error) : fs::weakly_canonical(full, error);
    if (path.empty() || error) throw std::runtime_error("cannot use '" + path + "': " + error.message());
    paths.push_back(real);
  }
}

void add_policy(const rules::GuardPolicy& written, const fs::path& base, rules::GuardPolicy& guard) {
  add_paths(written.roots, base, true, guard.roots);
  add_paths(written.write, base, true, guard.write);
  add_paths(written.read, base, false, guard.read);
  add_paths(written.hide, base, false, guard.hide);
  guard.origins.insert(guard.origins.end(), written.origins.begin(), written.origins.end());
}

/// Clients start servers in `/` or at home, and neither is a workspace.
Paths default_roots() {
  const Paths here = {fs::current_path()};
  const auto holds = [&](const std::string& home) { return is_within(home, here); };
  return here[0] == "/" || std::ranges::any_of(home_folders(), holds) ? Paths{} : here;
}

/// Whoever can write a folder on the way, or a link's target, can replace the file.
bool can_replace(const Settings& settings, const fs::path& file) {
  if (settings.is_writable(fs::canonical(file).native())) return true;
  for (fs::path step = file; step.has_relative_path(); step = step.parent_path()) {
    if (fs::is_symlink(step) && settings.is_writable(fs::canonical(step.parent_path()).native())) return true;
  }
  return false;
}

void read_config(const fs::path& file, Settings& settings) {
  rules::Policy policy;
  rules::read_pack(rules::YamlValue::load(file), false, policy);
  settings.config = file;
  add_policy(policy.guard, file.parent_path(), settings.guard);
  settings.programs.insert(settings.programs.end(), policy.programs.begin(), policy.programs.end());
  for (const rules::Waiver& waiver : policy.waivers) {
    if (waiver.expires.empty() || waiver.expires >= utc_now().substr(0, 10)) {
      settings.waivers.push_back(waiver);
    } else {
      settings.notes.push_back(waiver.where + ": the waiver for '" + waiver.entry + "' expired on " + waiver.expires);
    }
  }
}

}  // namespace

bool is_within(std::string_view path, const Paths& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
  });
}

bool Settings::is_writable(std::string_view path) const {
  return is_within(path, guard.roots) || is_within(path, guard.write);
}

Paths home_folders() {
  Paths homes;
  const passwd* account = getpwuid(geteuid());
  for (const char* home : {getenv("HOME"), account ? account->pw_dir : nullptr}) {
    std::error_code missing;
    const std::string real = home ? fs::canonical(home, missing) : "";
    if (!real.empty() && std::ranges::count(homes, real) == 0) homes.push_back(real);
  }
  return homes;
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%FT%TZ", gmtime_r(&now, &parts))};
}

Settings read_settings(const EnforceOptions& options, bool on_trial) {
  Settings settings;
  add_policy({options.roots, options.write, options.read, options.hide, options.origins}, fs::current_path(),
             settings.guard);
  if (!options.config.empty()) {
    read_config(fs::absolute(options.config), settings);
  } else if (const auto found = rules::find_config(".")) {
    // An earlier run may have written it, so it must not get to say what is writable.
    Settings without = settings;
    if (without.guard.roots.empty()) without.guard.roots = default_roots();
    const fs::path file = found->lexically_normal();
    if (on_trial || !can_replace(without, file)) {
      read_config(file, settings);
    } else {
      settings.notes.push_back(file.string() +
                               " is not read, because the server could write it; name a copy outside "
                               "the roots with --config");
    }
  }
  if (settings.guard.roots.empty()) settings.guard.roots = default_roots();
  if (!on_trial && !settings.config.empty() && can_replace(settings, settings.config)) {
    throw std::runtime_error("the server could write " + settings.config + "; keep the policy outside the roots");
  }
  return settings;
}

}  // namespace weir::enforcement
