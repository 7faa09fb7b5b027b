#include "analyzer/project/cmake_syntax.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/project/directives.hpp"
#include "analyzer/project/guesses.hpp"

namespace weir::project::cmake {
namespace {

using llvm::StringRef;

/// A variable that is appended to itself doubles each time.
constexpr std::size_t max_value_bytes = 1U << 20U;
constexpr int max_condition_depth = 32;
constexpr std::size_t max_regex_bytes = 128;

/// Takes `[=[text]=]` off the front.
std::optional<StringRef> take_bracketed(StringRef& text) {
  const StringRef level = text.substr(1).take_while([](char c) { return c == '='; });
  if (!text.starts_with("[") || !text.substr(1 + level.size()).starts_with("[")) return std::nullopt;
  const auto [inside, rest] = text.substr(level.size() + 2).split("]" + level.str() + "]");
  text = rest;
  return inside;
}

void skip_blanks(StringRef& text) {
  while ((text = text.ltrim()).consume_front("#")) {
    if (!take_bracketed(text)) text = text.split('\n').second;
  }
}

Argument take_argument(StringRef& text) {
  if (const auto inside = take_bracketed(text)) return {inside->str(), true};
  const bool quoted = text.consume_front("\"");
  std::size_t end = 0;
  // An unquoted argument may hold quotes, as in -DNAME="a b".
  for (bool in_quotes = quoted; end < text.size(); end += text[end] == '\\' ? 2 : 1) {
    if (text[end] == '"') in_quotes = !in_quotes;
    if (!in_quotes && (quoted || llvm::isSpace(text[end]) || text[end] == '(' || text[end] == ')')) break;
  }
  Argument argument{text.take_front(end).str(), quoted};
  text = text.substr(quoted ? end + 1 : end);
  return argument;
}

void link_blocks(std::vector<Command>& commands) {
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const StringRef name = commands[index].name;
    commands[index].block_end = commands.size();
    if (!open.empty() && among("elseif else endif endforeach endwhile endfunction endmacro", name)) {
      commands[open.back()].block_end = index;
      open.pop_back();
    }
    if (among("if elseif else foreach while function macro", name)) open.push_back(index);
  }
}

bool is_false(StringRef value) {
  return value.empty() || value.ends_with("-NOTFOUND") || among("0 off no false n ignore notfound", value.lower());
}

/// Patterns come from the tree, so those that can take exponential time or space are not matched.
bool matches(StringRef text, StringRef pattern) {
  const auto back_reference = [&](char digit) { return pattern.contains(std::string{'\\', digit}); };
  return pattern.size() <= max_regex_bytes && !pattern.contains('{') &&
         llvm::none_of(StringRef("123456789"), back_reference) &&
         llvm::Regex(pattern).match(text.take_front(max_regex_bytes));
}

class Condition {
 public:
  Condition(llvm::ArrayRef<Argument> rest, const Scope& scope, llvm::function_ref<bool(StringRef, StringRef)> exists)
      : rest_(rest), scope_(scope), exists_(exists) {}

  /// AND and OR bind equally, from the left.
  bool either(int depth) {
    bool value = single(depth);
    while (true) {
      if (take("AND")) {
        value &= single(depth);
      } else if (take("OR")) {
        value |= single(depth);
      } else {
        return value;
      }
    }
  }

 private:
  Argument next() { return rest_.empty() ? Argument{} : rest_.consume_front(); }

  bool take(StringRef word) {
    if (rest_.empty() || rest_.front().quoted || rest_.front().text != word) return false;
    rest_ = rest_.drop_front();
    return true;
  }

  StringRef value_of(const Argument& argument) const {
    const std::string* value = argument.quoted ? nullptr : scope_.find(argument.text);
    return value ? *value : argument.text;
  }

  bool single(int depth) {
    if (depth > max_condition_depth) return false;
    if (take("NOT")) return !single(depth + 1);
    if (take("(")) {
      const bool value = either(depth + 1);
      take(")");
      return value;
    }
    if (take("DEFINED")) return scope_.find(next().text) != nullptr;
    const Argument left = next();
    if (among("EXISTS IS_DIRECTORY TARGET COMMAND POLICY", left.text)) return exists_(left.text, next().text);
    if (!rest_.empty() && !among("AND OR )", rest_.front().text)) {
      const Argument test = next();
      return compare(value_of(left), test.text, next());
    }
    if (is_false(left.text)) return false;
    return among("1 on yes true y", StringRef(left.text).lower()) || (!left.quoted && scope_.is_on(left.text));
  }

  bool compare(StringRef left, StringRef test, const Argument& right) const {
    if (test == "MATCHES") return matches(left, right.text);
    if (test == "IN_LIST") return llvm::is_contained(llvm::split(value_of(right), ';'), left);
    // An unknown version is a new one.
    const bool known = !left.empty() && llvm::isDigit(left.front());
    const int order = known || test == "STREQUAL" ? left.compare_numeric(value_of(right)) : 1;
    return order == 0 ? test.ends_with("EQUAL") : test.contains(order < 0 ? "LESS" : "GREATER");
  }

  llvm::ArrayRef<Argument> rest_;
  const Scope& scope_;
  llvm::function_ref<bool(StringRef, StringRef)> exists_;
};

std::string evaluate_expression(StringRef expression) {
  const auto [name, text] = expression.split(':');
  const llvm::SmallVector<StringRef> values(llvm::split(text, ','));
  const auto truth = [](bool value) { return value ? "1" : "0"; };
  if (among("1 BUILD_INTERFACE", name)) return text.str();
  if (among("0 INSTALL_INTERFACE", name) || name.starts_with(StringRef(&unknown_value, 1))) return "";
  if (name == "BOOL") return truth(!is_false(text) && !text.contains(unknown_value));
  if (name == "NOT") return truth(text != "1");
  if (name == "AND") return truth(llvm::all_of(values, [](StringRef value) { return value == "1"; }));
  if (name == "OR") return truth(llvm::is_contained(values, "1"));
  if (name == "IF" && values.size() == 3) return values[values[0] == "1" ? 1 : 2].str();
  if (name.ends_with("EQUAL") && values.size() == 2) return truth(values[0] == values[1]);
  if (text.empty()) return {unknown_value};
  if (name == "COMPILE_LANGUAGE") return truth(llvm::is_contained(values, "C") || llvm::is_contained(values, "CXX"));
  if (name == "CONFIG" || name.ends_with("_ID")) {
    return truth(llvm::any_of(values, [](StringRef value) { return among("Release Linux GNU", value); }));
  }
  return {unknown_value};
}

/// Replaces the text since the last opening bracket.
template <typename Replace>
void close_innermost(std::string& text, std::vector<std::size_t>& open, Replace replace) {
  const std::string value = replace(StringRef(text).substr(open.back()));
  text.resize(open.back());
  open.pop_back();
  if (text.size() < max_value_bytes) text += value;
}

}  // namespace

std::vector<Command> parse(StringRef text) {
  std::vector<Command> commands;
  for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
    const StringRef name = text.take_while(is_word);
    text = text.substr(std::max<std::size_t>(name.size(), 1)).ltrim();
    if (name.empty() || !text.consume_front("(")) continue;
    Command& command = commands.emplace_back();
    command.name = name.lower();
    int depth = 1;
    for (skip_blanks(text); !text.empty(); skip_blanks(text)) {
      if (text.front() != '(' && text.front() != ')') {
        command.arguments.push_back(take_argument(text));
        continue;
      }
      const StringRef parenthesis = text.take_front();
      text = text.drop_front();
      depth += parenthesis == "(" ? 1 : -1;
      if (depth == 0) break;
      command.arguments.push_back({parenthesis.str()});
    }
  }
  link_blocks(commands);
  return commands;
}

const std::string* Scope::find(StringRef name) const {
  const auto found = variables_.find(name);
  if (found == variables_.end()) return parent_ ? parent_->find(name) : nullptr;
  // Most readers only copy it, which is quick.
  work_ += found->second.size() / 16;
  return work_ < max_work ? &found->second : nullptr;
}

void Scope::set(StringRef name, StringRef value) { variables_[name] = value.take_front(max_value_bytes).str(); }

bool Scope::is_on(StringRef name) const {
  if (const std::string* value = find(name)) return !is_false(*value);
  return names_feature(name) && !names_other_system(name) && !names_unwanted(name);
}

std::string Scope::expand(StringRef text) const {
  std::string expanded;
  std::vector<std::size_t> open;
  while (!text.empty()) {
    if (text.consume_front("${")) {
      open.push_back(expanded.size());
    } else if (text.consume_front("$ENV{")) {
      open.push_back(expanded.size());
      expanded += "ENV ";
    } else if (!open.empty() && text.consume_front("}")) {
      close_innermost(expanded, open, [&](StringRef name) {
        const std::string* value = find(name);
        return value ? *value : std::string{unknown_value};
      });
    } else {
      if (text.size() > 1) text.consume_front("\\");
      expanded += text.front();
      text = text.drop_front();
    }
  }
  return expanded;
}

std::vector<Argument> Scope::expand(llvm::ArrayRef<Argument> arguments) const {
  std::vector<Argument> expanded;
  std::size_t bytes = 0;
  for (const Argument& argument : arguments) {
    const std::string text = expand(argument.text);
    bytes += text.size();
    work_ += 1 + argument.text.size() + text.size();
    if (bytes > max_value_bytes) break;
    if (argument.quoted) {
      expanded.push_back({text, true});
      continue;
    }
    for (const StringRef item : llvm::split(text, ';')) {
      if (!item.empty()) expanded.push_back({item.str()});
    }
  }
  return expanded;
}

bool evaluate_condition(llvm::ArrayRef<Argument> arguments, const Scope& scope,
                        llvm::function_ref<bool(StringRef, StringRef)> exists) {
  return Condition(arguments, scope, exists).either(0);
}

std::vector<std::string> evaluate_list(llvm::ArrayRef<std::string> items) {
  const std::string list = llvm::join(items, ";");
  std::string evaluated;
  std::vector<std::size_t> open;
  for (StringRef text = list; !text.empty();) {
    if (open.size() < max_condition_depth && text.consume_front("$<")) {
      open.push_back(evaluated.size());
    } else if (!open.empty() && text.consume_front(">")) {
      close_innermost(evaluated, open, evaluate_expression);
    } else {
      evaluated += text.front();
      text = text.drop_front();
    }
  }
  std::vector<std::string> result;
  for (const StringRef item : llvm::split(evaluated, ';')) {
    if (!item.empty()) result.push_back(item.str());
  }
  return result;
}

}  // namespace weir::project::cmake
