#include "runtime-guard/enforce/judge/judge.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstring>

#include "runtime-guard/enforce/judge/trial.hpp"
#include "runtime-guard/mappers/filling.hpp"

namespace weir::enforcement {
namespace {

std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r\n") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string escaped(std::string_view text, std::string_view special, char escape) {
  std::string result;
  for (const char byte : text) {
    if (special.find(byte) != std::string_view::npos) result += escape;
    result += byte == '\n' && holds(special, "\n") ? 'n' : byte;
  }
  return result;
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = 0;
    const char* digits = text.data() + i + 1;
    const bool encoded =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += encoded ? static_cast<char>(byte) : text[i];
    if (encoded) i += 2;
  }
  return result;
}

std::string normalised(const std::filesystem::path& path) {
  std::string text = path.lexically_normal();
  if (text.size() > 1 && text.ends_with('/')) text.pop_back();
  return text;
}

std::string host_of(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  url = url.substr(0, url.find_first_of("/?#"));
  url.remove_prefix(url.rfind('@') + 1);
  std::string host(url.starts_with('[') ? url.substr(1, url.find(']') - 1) : url.substr(0, url.find(':')));
  for (char& letter : host) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return host;
}

}  // namespace

Judge::Judge(Settings settings, MemoryLimits limits)
    : settings_(std::move(settings)),
      memory_(limits),
      network_(settings_.guard.origins),
      top_{Descriptor(open("/", O_PATH | O_CLOEXEC)), "/", "/"} {}

std::string Judge::resolved(std::string_view folder, std::string_view path, bool follows) const {
  if (!path.starts_with('/') && !folder.starts_with('/')) return "";
  const std::string full = path.starts_with('/') ? std::string(path) : (std::string(folder) + '/').append(path);
  std::string real;
  // These mean something else in the process that asks.
  const bool is_personal = (holds(full, "/proc/") && holds(full, "self/")) || holds(full, "/dev/fd/");
  return is_personal || resolve(top_, full, follows, real) != 0 ? "" : '/' + real;
}

void Judge::learn(std::string_view whole, const Origin& origin) {
  const auto add = [&](std::string_view text, Form form) { memory_.add(text, form, origin); };
  // C strings end at a NUL.
  whole = whole.substr(0, whole.find('\0'));
  add(whole, Form::text);
  const std::string_view text = trimmed(whole);
  if (text != whole) add(text, Form::text);
  if (text.size() <= 128U << 10U) {
    if (holds_any(text, "\"\\\n")) add(escaped(text, "\"\\\n", '\\'), Form::escaped);
    if (holds(text, "\"") && holds_any(text, "\\\n")) add(escaped(text, "\"", '\\'), Form::escaped);
    if (holds(text, "'")) add(escaped(text, "'", '\\'), Form::escaped);
    if (holds(text, "'")) add(escaped(text, "'", '\''), Form::escaped);
  }
  if (text.size() >= PATH_MAX || text.empty() || holds(text, "\n")) return;

  const bool is_file_url = equal_ignoring_case(text.substr(0, 5), "file:");
  if (holds(text, "://") && !is_file_url) add(host_of(text), Form::host);
  std::string_view name = text.substr(is_file_url ? 5 : 0);
  if (is_file_url && name.starts_with("//")) name.remove_prefix(name.starts_with("//localhost/") ? 11 : 2);
  // In a URI, as SQLite takes for a file's name, the path ends at these.
  const std::string_view cut = name.substr(0, name.find_first_of("?#"));
  if (cut != name && (is_file_url || holds(cut, "..") || cut.starts_with('/'))) learn_path(cut, text, origin);
  learn_path(name, text, origin);
}

void Judge::learn_path(std::string_view name, std::string_view text, const Origin& origin) {
  const auto add = [&](std::string_view spelling, Form form) { memory_.add(spelling, form, origin); };
  std::string path = percent_decoded(name);
  path.resize(std::strlen(path.c_str()));
  // curl, compilers and dd open the file that follows these.
  for (const std::string_view sign : {"@", "if=", "of="}) path.erase(0, path.starts_with(sign) ? sign.size() : 0);
  if (const char* home = getenv("HOME"); home && (path == "~" || path.starts_with("~/"))) path.replace(0, 1, home);
  if (holds_any(path, "/.")) path = normalised(path);
  if (path != text) add(path, Form::path);
  std::string_view tail = path;
  while (tail.starts_with("../")) tail.remove_prefix(3);
  if (tail.size() < path.size() && tail != "..") add(tail, Form::tail);
  for (const std::string& root : settings_.guard.roots) {
    const std::string joined = path.starts_with('/') ? path : (root + '/').append(path);
    if (path.starts_with("..")) add(normalised(joined), Form::path);
    // `..` at the start of an absolute path is dropped by normalising it alone, but not once it is joined.
    if (text.starts_with("/") && holds(text, "..")) add(normalised(root + std::string(text)), Form::path);
    struct stat status{};
    // Joined with no slash, it names a neighbour of the root.
    if (const std::string beside = root + path;
        !path.starts_with('/') && !path.empty() && lstat(beside.c_str(), &status) == 0)
      add(beside, Form::path);
    if (!joined.starts_with(root) || stat(joined.c_str(), &status) != 0) continue;
    if (const std::string real = resolved("", joined, true); !is_within(real, settings_.guard.roots))
      add(real, Form::path);
  }
}

std::optional<Objection> Judge::decide(const Question& question) {
  Trial trial(*this);
  try {
    for (const std::string_view entry : question.environment) trial.check_variable(entry);
    switch (question.sink) {
      case Sink::shell:
        trial.check_shell(question.text);
        break;
      case Sink::exec: {
        std::vector<std::string_view> words = question.arguments;
        if (words.empty()) words.emplace_back();
        if (!question.text.empty()) words[0] = question.text;
        trial.check_command(words);
        break;
      }
      case Sink::sqlite:
      case Sink::postgres:
        trial.check_sql(question.sink, question.text);
        break;
      case Sink::read:
      case Sink::write:
        trial.check_path(question);
        break;
      case Sink::library:
        trial.check_library(question.text);
        break;
      case Sink::format:
        trial.check_format(question.text);
        break;
      case Sink::url:
        trial.check_url(question.text);
        break;
      case Sink::host:
        trial.check_host(question.text);
        break;
      case Sink::connection:
        trial.check_connection(question.text);
        break;
    }
  } catch (const TooComplex& error) {
    static constexpr Rule rule_of_sink[] = {Rule::shell,   Rule::exec,    Rule::sql,    Rule::sql,
                                            Rule::path,    Rule::path,    Rule::eval,   Rule::template_,
                                            Rule::network, Rule::network, Rule::network};
    if (memory_.needles().empty()) return std::nullopt;
    return Objection{rule_of_sink[static_cast<int>(question.sink)], error.what(),
                     memory_.needles().back().origins.back()};
  }
  return trial.verdict();
}

}  // namespace weir::enforcement
