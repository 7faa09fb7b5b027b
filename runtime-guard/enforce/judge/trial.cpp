#include "runtime-guard/enforce/judge/trial.hpp"

#include <algorithm>
#include <ranges>

namespace weir::enforcement {
namespace {

/// How much of the text around a match must be the server's own too.
constexpr std::size_t context = 4;
constexpr std::size_t most_precedents = 4096;
constexpr std::size_t precedent_bytes = 1024;
/// Searches of the server's own text in one decision.
constexpr std::size_t most_suspects = 10'000;

std::string precedent(const Subject& subject, std::size_t size) {
  return static_cast<char>(subject.language) + subject.text.substr(0, size);
}

bool runs_code(Rule rule) {
  return rule != Rule::sql && rule != Rule::template_ && rule != Rule::path && rule != Rule::network;
}

}  // namespace

bool is_system_path(std::string_view path) {
  static const auto& folders = *new std::vector<std::string>{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/nix/store"};
  return is_within(path, folders) && !holds(path, "/..");
}

const Subject& Trial::examine(Sink language, std::string text, Form form) {
  std::vector<Match> matches = judge_.memory_.find(text);
  std::erase_if(matches, [&](const Match& match) {
    const Needle& needle = *match.needle;
    return !needle.has(Form::text) && !needle.has(Form::escaped) && !needle.has(form) &&
           !(form == Form::path && needle.has(Form::tail));
  });
  return subjects_.emplace_back(Subject{language, std::move(text), std::move(matches)});
}

bool Trial::is_own_text(std::string_view text) const {
  return std::ranges::any_of(judge_.own_texts_, [&](const std::string& own) {
    return memmem(own.data(), own.size(), text.data(), text.size()) != nullptr;
  });
}

bool Trial::is_own_constant(std::string_view text) const {
  return std::ranges::any_of(std::string_view("\"'`\0", 4),
                             [&](char quote) { return is_own_text((quote + std::string(text)) + quote); });
}

bool Trial::is_own_list(std::span<const std::string_view> words) const {
  using namespace std::literals;
  return std::ranges::any_of(std::array{R"(", ")"sv, R"(",")"sv, "', '"sv, "','"sv, R"(", [")"sv, "\0"sv},
                             [&](std::string_view comma) {
                               std::string list(words[0].substr(words[0].rfind('/') + 1));
                               for (const std::string_view word : words.subspan(1)) list.append(comma).append(word);
                               return is_own_text(list + comma[0]);
                             });
}

bool Trial::is_coincidence(const Suspect& suspect) const {
  if (suspect.certain) return false;
  const std::string_view text = suspect.subject->text;
  const Match& match = suspect.match;
  const Needle& needle = *match.needle;
  const bool whole = match.size() == text.size();
  const bool kept = !needle.in_flight();
  if (!kept && whole) return false;
  if (kept && (needle.plain || match.size() <= 3) && !whole && !suspect.grave) return true;
  // Notes and files mention the everyday starts of commands and queries, such as `git log`.
  const bool opens_text = text.substr(0, match.begin).find(' ') == std::string_view::npos &&
                          (match.begin == 0 || text[match.begin - 1] == '/');
  const auto is_prose = [](char byte) { return is_word_byte(byte) || byte == ' '; };
  if (kept && opens_text && match.end < text.size() && !suspect.grave && std::ranges::all_of(needle.text, is_prose))
    return true;
  if ((needle.plain || match.size() <= 2) && literals_.contains(literal_key(*suspect.subject, match)) &&
      (!suspect.grave || !kept))
    return true;

  const std::string start = precedent(*suspect.subject, match.end);
  const auto earlier = judge_.precedents_.lower_bound(start);
  if (earlier != judge_.precedents_.end() && (whole ? *earlier == start : earlier->starts_with(start))) return true;

  return (match.begin >= context && is_own_text(text.substr(match.begin - context, match.size() + context))) ||
         (match.end + context <= text.size() && is_own_text(text.substr(match.begin, match.size() + context))) ||
         (kept && is_own_constant(text.substr(match.begin, match.size())));
}

bool Trial::is_waived(const Origin& origin, Rule rule) const {
  return std::ranges::any_of(judge_.settings_.waivers, [&](const rules::Waiver& waiver) {
    // Code that may run goes on to start programs of its own.
    const bool covers = waiver.rule == rule || (runs_code(waiver.rule) && waiver.rule != Rule::exec && runs_code(rule));
    const std::string_view top = std::string_view(origin.argument).substr(0, origin.argument.find_first_of(".["));
    return covers && waiver.entry == origin.call->tool &&
           (waiver.argument.empty() || waiver.argument == origin.argument || waiver.argument == top);
  });
}

std::optional<Objection> Trial::verdict() {
  // The call in flight, and its longest string, make the best explanation.
  std::ranges::sort(suspects_, std::greater{}, [](const Suspect& suspect) {
    return std::tuple(suspect.match.needle->in_flight(), suspect.match.size(), suspect.rule == Rule::shell);
  });
  std::optional<Objection> waived;
  std::vector<const Suspect*> excused;
  std::size_t weighed = 0;
  for (const Suspect& suspect : suspects_) {
    const auto encloses = [&](const Suspect* outer) {
      return outer->subject == suspect.subject && outer->match.begin <= suspect.match.begin &&
             suspect.match.end <= outer->match.end;
    };
    if (std::ranges::any_of(excused, encloses)) continue;
    const Needle& needle = *suspect.match.needle;
    if ((suspect.match.size() <= 3 || ++weighed <= most_suspects) && is_coincidence(suspect)) continue;
    // A string that a call in flight sent is that call's.
    for (const Origin& origin : std::views::reverse(needle.origins)) {
      if (origin.call->in_flight != needle.in_flight()) continue;
      Objection objection{suspect.rule, suspect.reason, origin, is_waived(origin, suspect.rule)};
      if (!objection.waived) return objection;
      if (!waived) waived = std::move(objection);
    }
    excused.push_back(&suspect);
  }
  if (waived) return waived;
  for (const Subject& subject : subjects_) {
    if (subject.language > Sink::postgres || judge_.precedents_.size() >= most_precedents) continue;
    // What follows a call's own text differs every time.
    const auto sent =
        std::ranges::find_if(subject.matches, [](const Match& match) { return match.needle->in_flight(); });
    judge_.precedents_.insert(
        precedent(subject, std::min(precedent_bytes, sent == subject.matches.end() ? SIZE_MAX : sent->begin)));
  }
  return std::nullopt;
}

}  // namespace weir::enforcement
