// Paths and libraries.
#include <algorithm>

#include "runtime-guard/enforce/judge/trial.hpp"
#include "runtime-guard/mappers/root_state.hpp"

namespace weir::enforcement {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Where a match stands in a path.
struct Placing {
  Placing(std::string_view path, const Match& match) {
    const std::string_view matched = path.substr(match.begin, match.size());
    for (std::size_t at = match.begin; !climbs && (at = path.find("..", at)) != npos && at + 2 <= match.end; ++at) {
      climbs = (at == 0 || path[at - 1] == '/') && (at + 2 == path.size() || path[at + 2] == '/');
    }
    const std::string_view rest = path.substr(match.end);
    const bool has_extension = rest.starts_with('.') && !matched.ends_with('.') && !matched.ends_with('/');
    last = rest.empty() || rest == "/" || (has_extension && !holds(rest, "/"));
    const bool starts_name = match.begin == 0 || path[match.begin - 1] == '/' || matched.starts_with('/');
    const bool ends_name = last || rest.starts_with('/') || matched.ends_with('/');
    counts = climbs || (starts_name && ends_name && (matched != "/" || path == "/"));
  }

  /// It is whole names, not a part of one.
  bool counts = false;
  bool climbs = false;
  /// It gives the last name.
  bool last = false;
};

bool is_harmless_device(std::string_view path) {
  return path == "/dev/null" || path == "/dev/stdout" || path == "/dev/stderr" || path == "/dev/urandom";
}

bool is_protected(std::string_view path) { return !require_unprotected({}, Untrusted(), path).ok(); }

}  // namespace

void Trial::check_path(const Question& question) {
  const std::string_view path = question.text;
  if (is_harmless_device(path)) return;
  const Subject& subject = examine(question.sink, std::string(path), Form::path);
  const Settings& settings = judge_.settings();
  const std::vector<std::string>& roots = settings.guard.roots;
  const bool has_untrusted_end = std::ranges::any_of(subject.matches, [&](const Match& match) {
    const Placing placing(path, match);
    return placing.counts && placing.last && match.needle->in_flight();
  });
  std::optional<std::string> real;
  for (const Match& match : subject.matches) {
    const Placing placing(path, match);
    const Needle& needle = *match.needle;
    const bool kept = !needle.in_flight();
    // A folder that was once named is not in charge of every path that the server builds beneath it.
    if (!placing.counts || (!placing.last && (kept || needle.passed) && !has_untrusted_end)) continue;
    if (kept && (path == "." || (path == ".." && question.from_descriptor))) continue;
    if (!real) real = judge_.resolved(question.folder, path, question.follows);
    const std::string_view before = path.substr(0, match.begin);

    if (const auto root = std::ranges::find_if(roots, [&](const std::string& one) { return is_within(*real, {one}); });
        root != roots.end()) {
      const std::string_view inside = before.substr(before.starts_with(*root) ? root->size() : 0);
      // git writes its own folder, whatever the model has mentioned.
      if (question.sink == Sink::write && question.asker != "git" && (!kept || placing.last) && !is_protected(inside) &&
          is_protected(std::string_view(*real).substr(root->size())) &&
          (placing.last || is_protected(path.substr(match.begin, match.size()))) &&
          (match.begin > 0 || !question.from_descriptor)) {
        suspect({&subject, match, Rule::path, "would change a file that other tools run or obey", true, !kept});
      }
      continue;
    }

    const bool is_partial = !placing.last || kept || (match.begin > 0 && !placing.climbs);
    if (is_partial && question.sink == Sink::read && is_system_path(*real)) continue;
    if (!placing.last && !placing.climbs && settings.is_writable(*real) && !has_untrusted_end) continue;
    if (!placing.climbs && (match.begin > 0 || (question.from_descriptor && !path.starts_with('/')))) {
      // The server chose the folder. Outside the roots, a name in it is the server's own business, unless that
      // folder holds a root too.
      const std::string folder = judge_.resolved(question.folder, before.empty() ? "." : before, true);
      const bool holds_root =
          folder == "/" || (!folder.empty() && std::ranges::any_of(roots, [&](const std::string& root) {
            return is_within(root, {folder});
          }));
      const bool is_tail = needle.has(Form::tail);
      const bool chosen = placing.last && (holds_root ? !kept || is_tail : !kept && is_tail);
      if (!is_within(folder, roots) && !chosen) continue;
    }
    suspect({&subject, match, Rule::path, "leads outside the root", true, !kept});
  }
}

void Trial::check_library(std::string_view path) {
  const Subject& subject = examine(Sink::library, std::string(path), Form::path);
  for (const Match& match : subject.matches) {
    const Placing placing(path, match);
    if (!placing.counts || !placing.last) continue;
    // Interpreters load modules with everyday names, from where they are installed.
    const bool is_planted = judge_.settings().is_writable(path) || path.starts_with('.');
    const bool in_flight = match.needle->in_flight();
    if (match.begin == 0 || placing.climbs || (in_flight && (is_planted || match.end == path.size()))) {
      suspect({&subject, match, Rule::eval, "would choose a library to load", true, in_flight});
    }
  }
}

}  // namespace weir::enforcement
