// One decision. The checks of each language name suspects; the verdict passes over those that are coincidences.
#pragma once

#include <deque>
#include <span>

#include "runtime-guard/enforce/judge/judge.hpp"
#include "runtime-guard/enforce/judge/text.hpp"

namespace weir::enforcement {

using rules::Rule;

/// A text in one language, and the untrusted strings in it.
struct Subject {
  Sink language;
  std::string text;
  std::vector<Match> matches;
};

struct Suspect {
  const Subject* subject;
  Match match;
  Rule rule;
  const char* reason;
  /// Short or plain as it is, it counts even when it was kept from an earlier call.
  bool grave = false;

  /// Nothing shows it to be a coincidence.
  bool certain = false;
};

class Trial {
 public:
  explicit Trial(Judge& judge) : judge_(judge) {}

  // scripts.cpp
  void check_shell(std::string_view text, int depth = 0);
  // commands.cpp
  /// Returns whether the program takes code from its standard input.
  bool check_command(std::span<const std::string_view> words, int depth = 0);
  /// An exact entry gives the variable its value in the shell text that is checked afterwards.
  void check_variable(std::string_view entry, bool is_exact = true);
  // statements.cpp
  void check_sql(Sink engine, std::string_view text);
  void check_format(std::string_view text);
  // places.cpp
  void check_path(const Question& question);
  void check_library(std::string_view path);
  // hosts.cpp
  void check_url(std::string_view text);
  void check_host(std::string_view host);
  void check_connection(std::string_view text);

  std::optional<Objection> verdict();

 private:
  friend class CommandCheck;
  friend class ScriptCheck;

  /// From `$0` on.
  void define_positional(std::span<const std::string_view> words);

  /// Finds the strings that were learnt as text, or in the other form.
  const Subject& examine(Sink language, std::string text, Form form = Form::text);
  void suspect(const Suspect& suspect) { suspects_.push_back(suspect); }
  /// The string fills a literal, which explains why a short one is seen elsewhere too.
  void note_literal(const Subject& subject, const Match& match) { literals_.insert(literal_key(subject, match)); }
  /// Punctuation that is harmless to a program may not be to the shell that starts it.
  static std::pair<const Needle*, Sink> literal_key(const Subject& subject, const Match& match) {
    return {match.needle, match.needle->plain ? Sink::exec : subject.language};
  }

  bool is_coincidence(const Suspect& suspect) const;
  bool is_own_text(std::string_view text) const;
  bool is_own_constant(std::string_view text) const;
  /// Whether the server's own text lists these strings one after another.
  bool is_own_list(std::span<const std::string_view> words) const;
  bool is_waived(const Origin& origin, Rule rule) const;
  bool is_allowed_host(std::string_view host) const;

  Judge& judge_;
  std::deque<Subject> subjects_;
  std::vector<Suspect> suspects_;
  std::set<std::pair<const Needle*, Sink>> literals_;
  /// The shell variables that may hold untrusted text. `@` and a loop's variable have several values.
  std::map<std::string, std::vector<std::string>> variables_;
  std::size_t substituted_bytes_ = 0;
};

/// Where programs and their libraries are installed.
bool is_system_path(std::string_view path);

}  // namespace weir::enforcement
