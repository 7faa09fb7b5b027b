// Files that some tool runs or obeys without being asked to.
#include "runtime-guard/scan/scanner/formats.hpp"
#include "weir/root.hpp"

namespace weir::scan {
namespace {

/// Hooks that run on install, import or test. Root lets a model edit these, since a project's own are ordinary source.
const Words install_hooks = {"setup.py",    "conftest.py",     "build.rs", "binding.gyp",   "extconf.rb", "makefile.pl",
                             "build.pl",    "preinst",         "postinst", "prerm",         "postrm",     "pkgbuild",
                             "autorun.inf", "authorized_keys", "crontab",  "ld.so.preload", "rc.local"};
const Words started_folders = {"/autostart/", "/cron.d/",       "/cron.daily/",    "/cron.hourly/",      "/profile.d/",
                               "/sudoers.d/", "/launchagents/", "/launchdaemons/", "/programs/startup/", "/xlstart/"};

/// Whether a line starts with one of the lower-case `keys`, and has an equals sign next.
bool sets_any(std::string_view text, Words keys) {
  bool found = false;
  for_each_piece(text, '\n', [&](std::string_view line) {
    line = trimmed(line);
    if (line.starts_with('[')) line = trimmed(line.substr(line.find(']') + 1));
    for (const std::string_view key : keys) {
      found = found || (starts_like(line, key) && trimmed(line.substr(key.size())).starts_with('='));
    }
  });
  return found;
}

bool has_section(std::string_view text, std::string_view section) {
  const std::size_t at = text.find(section);
  return at == 0 || (at != npos && text[at - 1] == '\n');
}

}  // namespace

void inspect_auto_run_name(const Item& item) {
  const std::string path = "/" + item.name + "/";
  static const auto components = [] {
    std::vector<std::string> names;
    for (const std::string& name : run_on_sight_names()) {
      // An ordinary word, so its content decides.
      if (name != "HEAD") names.push_back("/" + lowered(name) + "/");
    }
    return names;
  }();
  for (const std::string& component : components) {
    if (contains(path, component)) {
      item.flag(Hazard::auto_run, "other tools run or obey " + component.substr(1, component.size() - 2) + " on sight");
    }
  }
  if (is_one_of(item.leaf(), install_hooks)) item.flag(Hazard::auto_run, "it runs on install, import or log-in");
  if (is_one_of(item.leaf(), {".htaccess", ".user.ini"})) item.flag(Hazard::auto_run, "a web server obeys it on sight");
  if (contains_any(std::string_view(path).substr(0, path.size() - 1), started_folders)) {
    item.flag(Hazard::auto_run, "files in its folder are started automatically");
  }
}

void inspect_auto_run_text(const Item& item, std::string_view text) {
  const auto flag_if = [&](bool found, std::string_view reason) {
    if (found) item.flag(Hazard::auto_run, reason);
  };
  const std::string_view leaf = item.leaf();
  flag_if(item.is_named({"pth"}) && contains(text, "import"), "Python runs its import lines at every start");
  flag_if(leaf == "pyproject.toml" && contains(text, "backend-path"),
          "it names a build backend of its own, which runs on install");
  flag_if(leaf == "cargo.toml" && contains_any(text, {"\nbuild = \"", "\nbuild=\""}), "it names a build script");
  flag_if(item.is_named({"service", "socket"}) && contains(text, "ExecStart"), "it is a systemd unit");
  flag_if(item.is_named({"code-workspace"}) && contains(text, "folderOpen"), "it has a task that runs on opening");
  // A bare repository needs no folder called .git.
  const bool object_id = text.size() >= 40 && text.find_first_not_of("0123456789abcdefABCDEF") >= 40;
  flag_if(leaf == "head" && (text.starts_with("ref:") || object_id), "it makes its folder a Git repository");
  flag_if(is_one_of(leaf, {"config", "config.worktree"}) &&
              sets_any(text, {"fsmonitor", "hookspath", "sshcommand", "pager", "worktree", "textconv", "smudge",
                              "clean", "repositoryformatversion"}),
          "it is a Git configuration, which can name commands to run");
  const std::string_view head = text.substr(0, 4096);
  flag_if((item.is_named({"desktop", "directory"}) || has_section(head, "[Desktop Entry]")) &&
              !item.is_named({"md", "rst"}) && sets_any(text, {"exec"}),
          "it is a desktop launcher");
  flag_if(head.starts_with("[InternetShortcut]"), "it is a Windows shortcut");
}

}  // namespace weir::scan
