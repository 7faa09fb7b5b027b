#include "runtime-guard/scan/entry.hpp"

#include <sys/stat.h>

#include "runtime-guard/scan/ascii.hpp"

namespace weir::scan {

std::optional<Objection> check_mode(mode_t mode) {
  if (S_ISDIR(mode)) return std::nullopt;
  if (S_ISLNK(mode)) return Objection{Hazard::link, "a symbolic link"};
  if (S_ISFIFO(mode)) return Objection{Hazard::device, "a named pipe"};
  if (S_ISSOCK(mode)) return Objection{Hazard::device, "a socket"};
  if (!S_ISREG(mode)) return Objection{Hazard::device, "a device"};
  if ((mode & (S_ISUID | S_ISGID)) != 0) return Objection{Hazard::set_id, "it would run as its owner or group"};
  return std::nullopt;
}

std::optional<Objection> check_name(std::string_view name) {
  if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; })) {
    return Objection{contains(name, "\x1b") ? Hazard::terminal_escape : Hazard::name,
                     "the name has a control character"};
  }
  if (name.size() > 1 && name[0] == '-' && !is_digit(name[1])) {
    return Objection{Hazard::name, "a wildcard would pass the name as an option"};
  }
  if (contains_any(name, {"$(", "`", "${"}) || name.starts_with('|') || name.ends_with('|')) {
    return Objection{Hazard::name, "the name holds a shell command"};
  }
  if (contains(name, "..\\")) return Objection{Hazard::traversal, "on Windows the name leaves its folder"};
  if (const auto findings = scan_text(name, ""); !findings.empty()) {
    const Hazard hazard = findings[0].hazard;
    return Objection{hazard,
                     hazard == Hazard::credential ? "the name holds a credential" : "the name is not what it seems"};
  }
  return std::nullopt;
}

}  // namespace weir::scan
