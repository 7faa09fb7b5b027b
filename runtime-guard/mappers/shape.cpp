#include "runtime-guard/mappers/shape.hpp"

#include <algorithm>
#include <cctype>

#include "rules/programs.hpp"
#include "runtime-guard/mappers/root_state.hpp"

namespace weir {
namespace {

/// Linux's MAX_ARG_STRLEN, less the NUL.
constexpr std::size_t max_argument_bytes = 131'071;

/// Whether the word may be that option: alone, with a value attached, abbreviated, or last in a bundle such as `-cI`.
bool spells(std::string_view word, std::string_view option) {
  if (!option.starts_with('-')) return word == option;
  if (option.size() == 2) {
    return word.starts_with(option) ||
           (word.size() > 2 && word[0] == '-' && word[1] != '-' && word.back() == option[1]);
  }
  word = word.substr(0, word.find('='));
  return word == option || (word.size() > 3 && word.starts_with("--") && option.starts_with(word));
}

const std::string* find_spelled(std::string_view word, const std::vector<std::string>& options) {
  const auto found = std::ranges::find_if(options, [&](const std::string& option) { return spells(word, option); });
  return found == options.end() ? nullptr : &*found;
}

/// Every constant that an element can put on the command line.
std::vector<std::string> constants_of(const Shape::value_type& element) {
  const Slot* slot = std::get_if<Slot>(&element);
  if (!slot) return {std::get<std::string>(element)};
  std::vector<std::string> words = slot->constants;
  if (words.empty() && !slot->prefix.empty()) words.emplace_back();
  for (std::string& word : words) word.insert(0, slot->prefix);
  return words;
}

bool may_vanish(const Slot& slot) {
  return (!slot.required && slot.fallback.kind() == Untrusted::Kind::null) || slot.max_items > 0 ||
         (slot.type == Slot::Type::boolean && !slot.constants.empty());
}

[[noreturn]] void refuse_code(const std::string& slot, const std::string& how) {
  refuse_declaration(slot, "runs-code", how + "; use a typed operation, or declare the command in a Sandbox");
}

}  // namespace

void check_shape(const Shape& shape, const CommandOptions& options) {
  if (shape.empty() || !std::holds_alternative<std::string>(shape[0])) {
    refuse_declaration("", "declaration", "a shape starts with a constant program");
  }
  if (options.writes && (!options.root || options.root->options().read_only)) {
    refuse_declaration("", "declaration", "a command that writes needs a root that is not read-only");
  }
  if (options.input && options.input->max_items > 0) {
    refuse_declaration(options.input->name, "declaration", "is stdin, which takes one value and not a list");
  }
  for (const std::string& variable : options.environment) {
    if (variable.find('=') == std::string::npos) refuse_declaration("", "declaration", "a variable is NAME=value");
  }
  for (const auto& element : shape) {
    for (const std::string& word : constants_of(element)) {
      if (word.find('\0') != std::string::npos) refuse_declaration("", "declaration", "a constant holds a NUL");
    }
    const Slot* slot = std::get_if<Slot>(&element);
    if (!slot) continue;
    if (slot->type == Slot::Type::records) refuse_declaration(slot->name, "declaration", "records are for a Template");
    if (slot->type == Slot::Type::path && !options.root) {
      refuse_declaration(slot->name, "declaration", "is a path, so the command needs a root");
    }
    const std::string& prefix = slot->prefix;
    if (prefix.empty() || !slot->constants.empty()) continue;
    const bool names_option = prefix == "-" || prefix == "--" || prefix[0] == '@';
    if (names_option || (slot->takes_text() && prefix.find_first_of("-+") == 0 && prefix.find('=') == prefix.npos)) {
      refuse_declaration(slot->name, "option", "could become an option or a response file; use a prefix like --name=");
    }
  }
}

void check_runs_no_code(const std::string& program, const Shape& shape, const CommandOptions& options, bool fed) {
  const rules::Program* known = rules::find_program(rules::builtin_programs(), program);
  if (!known) return;
  const std::string name = program.substr(program.rfind('/') + 1);
  // What makes every later argument code, and what makes the next one code.
  std::string all_code = known->kind == rules::ProgramKind::plain ? "" : name;
  std::string next_code;
  const bool has_subcommands =
      std::ranges::any_of(known->command_words, [](const std::string& word) { return word[0] != '-'; });
  bool subcommand_fixed = false;
  bool after_short_option = false;
  for (const auto& element : std::span(shape).subspan(1)) {
    const Slot* slot = std::get_if<Slot>(&element);
    const bool certain = !slot || !may_vanish(*slot);
    const std::vector<std::string> words = constants_of(element);
    std::string awaiting = certain ? "" : next_code;
    for (const std::string& word : words) {
      if (const std::string* found = find_spelled(word, known->command_words)) all_code = name + " " + *found;
      const std::string* option = find_spelled(word, known->code_options);
      if (option && slot && slot->takes_text()) next_code = *option;
      const bool attached = option && (word.find('=') != word.npos || (word.starts_with(*option) && word != *option));
      if (option && !attached) awaiting = *option;
    }
    if (slot && slot->takes_text()) {
      if (!all_code.empty()) refuse_code(slot->name, "would be handed to " + all_code + ", which runs code");
      if (!next_code.empty()) refuse_code(slot->name, "would be the value of " + next_code + ", which loads code");
      const bool is_option_value = slot->prefix.starts_with('-') || (after_short_option && slot->max_items == 0);
      if (has_subcommands && !subcommand_fixed && !(is_option_value && slot->type == Slot::Type::path)) {
        refuse_code(slot->name, "could choose the subcommand of " + name);
      }
    }
    const bool is_option = std::ranges::any_of(words, [](const std::string& word) { return word.starts_with('-'); });
    subcommand_fixed |= certain && !words.empty() && !is_option && !after_short_option;
    after_short_option = is_option && words[0].size() == 2;
    next_code = awaiting;
  }
  if (all_code.empty()) return;
  if (fed) refuse_code(options.input ? options.input->name : "", "stdin would reach " + all_code + ", which runs code");
  if (options.root && !options.root->options().read_only) {
    refuse_code("", all_code + " runs code, and would find it in a root that the model can write");
  }
}

Result<void> add_arguments(const Slot& slot, const Untrusted& value, const CommandOptions& options,
                           std::vector<std::string>& arguments) {
  const auto refused = [&](std::string rule, std::string reason) {
    return Refusal{slot.name, std::move(rule), std::move(reason)};
  };
  if (value.kind() == Untrusted::Kind::null) {
    if (slot.required) return refused("missing", "is required");
    return {};
  }
  if (value.kind() == Untrusted::Kind::list) {
    if (value.size() == 0 && slot.required) return refused("missing", "needs at least one item");
    for (const Untrusted& item : value.items()) {
      if (Result<void> added = add_arguments(slot, item, options, arguments); !added) return added;
    }
    return {};
  }
  if (slot.type == Slot::Type::boolean && !slot.constants.empty()) {
    if (UntrustedAccess::boolean(value)) arguments.push_back(slot.prefix + slot.constants[0]);
    return {};
  }
  std::string text = spelled(value);
  if (slot.type == Slot::Type::path) {
    Result<std::string> path = options.root->locate(value, options.writes ? Root::Access::write : Root::Access::read);
    if (!path) return refused(path.refusal().rule, path.refusal().reason);
    // Bare, such names mean options, hosts, protocols, variables or operators to one program or another.
    const bool plain = (std::isalnum(static_cast<unsigned char>(path->front())) != 0 || path->front() == '.') &&
                       path->find_first_of(":=") == std::string::npos;
    text = plain ? *path : "./" + *path;
  } else if (slot.type != Slot::Type::choice) {
    if (text.find('\0') != std::string::npos) return refused("nul", "holds a NUL");
    if (slot.prefix.empty() && text.find_first_of("-+@") == 0) {
      return refused("option", "may not begin with '-', '+' or '@', which mark options and response files");
    }
    // Landlock grants the whole root, so text that the program may take for a path gets this check too.
    // HEAD alone is far more often a revision.
    if (options.writes && text != "HEAD") {
      const Result<void> free = require_unprotected(options.root->options(), value, text);
      if (!free) return refused(free.refusal().rule, free.refusal().reason);
    }
  }
  if (slot.prefix.size() + text.size() > max_argument_bytes) return refused("too-large", "is longer than 128 KiB");
  arguments.push_back(slot.prefix + text);
  return {};
}

}  // namespace weir
