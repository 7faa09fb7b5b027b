// Decides whether the text at a sink gives untrusted strings more than one literal each.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime-guard/enforce/judge/memory.hpp"
#include "runtime-guard/enforce/settings.hpp"
#include "runtime-guard/enforce/wire.hpp"
#include "runtime-guard/mappers/beneath.hpp"
#include "weir/address.hpp"

namespace weir::enforcement {

struct Question {
  Sink sink = Sink::shell;
  /// For exec, the program's file.
  std::string_view text;
  std::vector<std::string_view> arguments, environment;
  /// Where a relative path starts.
  std::string_view folder;
  bool from_descriptor = false;
  bool follows = true;
  std::string_view asker, function;
};

struct Objection {
  rules::Rule rule;
  /// Follows the argument's name in a sentence. It quotes nothing, so that it holds no secret.
  std::string reason;
  Origin origin;
  bool waived = false;
};

/// Not thread-safe. It also decides while a program that links it exits, so it must use no static with a destructor.
class Judge {
 public:
  explicit Judge(Settings settings, MemoryLimits limits = {});

  /// Remembers the text, and the forms that servers commonly give it.
  void learn(std::string_view text, const Origin& origin);
  /// Text that the server wrote itself, such as its program: a match that is there with its context is a coincidence.
  void add_own_text(std::string text) { own_texts_.push_back(std::move(text)); }
  void add_own_variable(std::string entry) { own_variables_.insert(std::move(entry)); }

  /// Nothing, when the call may go ahead and needs no waiver.
  std::optional<Objection> decide(const Question& question);

  const Settings& settings() const { return settings_; }
  const Memory& memory() const { return memory_; }

 private:
  friend class Trial;

  /// Learns the paths that `name`, a part of `text`, may become.
  void learn_path(std::string_view name, std::string_view text, const Origin& origin);

  /// The absolute path without links, or empty when that cannot be known.
  std::string resolved(std::string_view folder, std::string_view path, bool follows) const;

  Settings settings_;
  Memory memory_;
  NetworkPolicy network_;
  Anchor top_;
  std::vector<std::string> own_texts_;
  std::set<std::string, std::less<>> own_variables_;
  /// The starts of texts that were allowed, each after a byte for its language.
  std::set<std::string, std::less<>> precedents_;
};

}  // namespace weir::enforcement
