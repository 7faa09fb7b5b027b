#include "rules/effect.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "rules/rule.hpp"
#include "rules/yaml_reader.hpp"

namespace weir::rules {
namespace {

constexpr int many = 99;
constexpr int max_depth = 32;

struct Word {
  std::string_view name;
  Verb verb;
  int least = -1;  ///< Negative for an operand, which takes no parentheses.
  int most = -1;
};

constexpr Word words[] = {
    {"this", Verb::receiver},
    {"self", Verb::whole},
    {"last", Verb::last},
    {"result", Verb::result},
    {"stdin", Verb::standard_input},
    {"nth", Verb::nth},
    {"unknown", Verb::unknown},
    {"text", Verb::text, 0, many},
    {"chars", Verb::chars, 1, many},
    {"mix", Verb::mix, 1, many},
    {"either", Verb::either, 1, many},
    {"printf", Verb::printf, 1, many},
    {"braces", Verb::braces, 1, many},
    {"fill", Verb::fill, 2, many},
    {"replace", Verb::replace, 3, 3},
    {"inserted", Verb::inserted, 3, 3},
    {"hex", Verb::hex, 2, 2},
    {"part", Verb::part, 1, 1},
    {"each", Verb::each, 1, 1},
    {"back", Verb::back, 1, 1},
    {"array", Verb::array, 1, 1},
    {"member", Verb::member, 2, 2},
    {"list", Verb::list, 0, many},
    {"entries", Verb::entries, 1, 1},
    {"object", Verb::object, 1, 1},
    {"push", Verb::push, 2, 2},
    {"insert", Verb::insert, 3, 3},
    {"shuffle", Verb::shuffle, 1, 1},
    {"swap", Verb::swap, 2, 2},
    {"new", Verb::allocate, 0, 1},
    {"token", Verb::token, 0, 0},
    {"call", Verb::call, 1, many},
    {"later", Verb::later, 1, many},
    {"connect", Verb::connect, 2, 3},
    {"method", Verb::method, 1, 1},
    {"hook", Verb::hook, 3, 3},
    {"escape", Verb::escape, 1, many},
    {"wait", Verb::wait, 0, 0},
    {"equal", Verb::equal, 2, 2},
    {"differ", Verb::differ, 2, 2},
    {"among", Verb::among, 2, 3},
    {"provided", Verb::provided, 2, 2},
    {"search", Verb::search, 2, 2},
    {"sink", Verb::sink, 2, 3},
    {"runs", Verb::runs, 2, 2},
    {"spawn", Verb::spawn, 2, many},
    {"write", Verb::write, 2, 2},
    {"copy_file", Verb::copy_file, 2, 2},
};

class Parser {
 public:
  explicit Parser(std::string_view source) : rest_(source) {}

  std::vector<Effect> statements() {
    std::vector<Effect> result;
    while (!at_end()) {
      result.push_back(statement());
      if (!at_end()) expect(";");
    }
    return result;
  }

 private:
  bool at_end() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \n")));
    return rest_.empty();
  }

  bool take(std::string_view symbol) {
    if (at_end() || !rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol))
      throw std::invalid_argument("expected '" + std::string(symbol) + "' at '" + std::string(rest_) + "'");
  }

  std::string_view word() {
    at_end();
    const std::string_view found = rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789"));
    if (found.empty()) throw std::invalid_argument("expected a name at '" + std::string(rest_) + "'");
    rest_.remove_prefix(found.size());
    return found;
  }

  static Effect wrap(Verb verb, Effect operand) {
    Effect result{.verb = verb};
    result.operands.push_back(std::move(operand));
    return result;
  }

  Effect statement() {
    if (take("return ")) return wrap(Verb::give, expression(0));
    Effect target = expression(0);
    for (const auto& [symbol, verb] : {std::pair("=", Verb::assign), {"+=", Verb::append}, {"|=", Verb::merge}}) {
      if (!take(symbol)) continue;
      Effect result = wrap(verb, std::move(target));
      result.operands.push_back(expression(0));
      return result;
    }
    return target;
  }

  Effect expression(int depth) {
    if (depth > max_depth) throw std::invalid_argument("nested too deeply");
    if (take("*")) return wrap(Verb::dereference, expression(depth + 1));
    if (take("&")) return wrap(Verb::address, expression(depth + 1));
    Effect result = primary(depth);
    for (; depth <= max_depth; ++depth) {
      if (take("[]")) {
        result = wrap(Verb::element, std::move(result));
      } else if (take("[")) {
        result = wrap(Verb::lookup, std::move(result));
        result.operands.push_back(expression(depth + 1));
        expect("]");
      } else if (take(".")) {
        result = wrap(Verb::slot, std::move(result));
        result.text = rest_.starts_with('\'') ? primary(depth).text : std::string(word());
      } else {
        break;
      }
    }
    return result;
  }

  Effect primary(int depth) {
    if (take("(")) {
      Effect inner = expression(depth + 1);
      expect(")");
      return inner;
    }
    if (take("'")) {
      Effect literal{.verb = Verb::literal, .text = std::string(rest_.substr(0, rest_.find('\'')))};
      rest_.remove_prefix(literal.text.size());
      expect("'");
      return literal;
    }
    const std::string_view name = word();
    const std::string_view digits = name.substr(name.starts_with('a') ? 1 : 0);
    int number = 0;
    if (!digits.empty() && std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end()) {
      if (digits.size() == name.size()) return {.verb = Verb::number, .number = number};
      return {.verb = take("..") ? Verb::arguments : Verb::argument, .number = number};
    }
    return named(name, depth);
  }

  Effect named(std::string_view name, int depth) {
    const Word* known = std::ranges::find(words, name, &Word::name);
    if (known == std::end(words)) {
      std::vector<std::string_view> names;
      for (const Word& each : words) names.push_back(each.name);
      throw std::invalid_argument(unknown_word("word", name, names));
    }
    Effect result{.verb = known->verb};
    if (known->least < 0) return result;
    expect("(");
    if (known->verb == Verb::sink || known->verb == Verb::runs) {
      const std::string_view rule = word();
      const auto found = rule_named(rule);
      if (!found) throw std::invalid_argument(unknown_word("rule", rule, rule_names));
      result.operands.push_back({.verb = Verb::number, .number = static_cast<int>(*found)});
    }
    while (!take(")")) {
      if (!result.operands.empty()) expect(",");
      result.operands.push_back(expression(depth + 1));
    }
    const int count = result.operands.size();
    if (count < known->least || count > known->most) {
      throw std::invalid_argument("wrong number of operands for '" + std::string(name) + "'");
    }
    return result;
  }

  std::string_view rest_;
};

}  // namespace

bool Effect::uses(Verb wanted) const {
  return verb == wanted || std::ranges::any_of(operands, [&](const Effect& operand) { return operand.uses(wanted); });
}

std::vector<Effect> parse_effects(std::string_view source) { return Parser(source).statements(); }

}  // namespace weir::rules
