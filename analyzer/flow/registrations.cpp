#include "analyzer/flow/registrations.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace weir::flow {
namespace {

using Kind = ir::Operand::Kind;

/// Without case, underscores, or the usual affixes of an accessor or a member.
std::string plain(llvm::StringRef identifier) {
  std::string text = identifier.lower();
  llvm::StringRef rest = text;
  for (const char* prefix : {"m_", "get", "set", "with", "_", "tool"}) rest.consume_front(prefix);
  return rest.trim('_').str();
}

bool means_name(llvm::StringRef identifier) { return llvm::is_contained({"name", "named", "id"}, plain(identifier)); }

bool means_something_else(llvm::StringRef identifier) {
  return llvm::is_contained({"description", "desc", "title", "category", "type", "method", "model", "version", "param"},
                            plain(identifier));
}

bool is_document(const ir::Type& type) { return ir::text_of(type.name).contains_insensitive("json"); }

void prefer(Word& held, const Word& other) {
  if (other.reason > held.reason) held = other;
}

/// One function's instructions, in the order written.
class Survey {
 public:
  Survey(const Program& program, FunctionId id, Registrations& found)
      : id_(id), function_(program.function(id)), found_(found) {}

  void add(const ir::Instruction& instruction) {
    const bool constructs = instruction.callee.is(ir::Callee::constructor);
    const llvm::StringRef callee = ir::last_part(ir::text_of(instruction.callee.name));
    const bool assigns = callee == "operator=" && !instruction.operands.empty();
    const ir::Place& place = constructs || assigns ? instruction.operands[0].place : instruction.target;
    Held* target = slot(place);
    if (target && instruction.op == ir::Op::copy && place.steps.empty()) *target = {};

    const bool has_receiver = instruction.callee.is(ir::Callee::method) && !instruction.operands.empty();
    Held given = gather(llvm::ArrayRef(instruction.operands).drop_front(has_receiver));
    const bool is_field = !place.steps.empty() && place.steps.back().kind == ir::Step::Kind::field;
    const llvm::StringRef role = is_field ? field_name(place.steps.back().name) : callee;
    if (given.word.reason == Word::beside && means_name(role)) given.word.reason = Word::named;
    if (given.handlers.empty() && means_something_else(role)) given.word = {};
    if (constructs && is_document(instruction.operands[0].type)) given.word = defined_;
    if (function_.owner) note_own_name(instruction, place, given.word);

    Held met = target ? *target : Held();
    if (has_receiver && !constructs && !assigns) met = gather(llvm::ArrayRef(instruction.operands).take_front());
    // One variable may be filled in for one tool after another.
    if (given.word.reason == Word::named) met.word = {};
    prefer(met.word, given.word);
    llvm::append_range(met.handlers, given.handlers);
    register_handlers(met);
    if (target) *target = std::move(met);
  }

  void finish() {
    const llvm::StringRef name = ir::last_part(ir::text_of(function_.name));
    if (!function_.owner || function_.parameter_count > 1) return;
    Word& word = found_.classes[function_.owner];
    if (means_name(name) && first_ != ir::Name())
      prefer(word, {first_, plain(name) == "id" ? Word::beside : Word::named});
    if (!function_.overrides.empty()) prefer(word, defined_);
  }

 private:
  struct Held {
    Word word;
    /// The symbols of functions and classes.
    llvm::SmallVector<ir::Symbol, 2> handlers;
  };

  Held* slot(const ir::Place& place) {
    if (place.global && !function_.is(ir::Function::initializer)) return nullptr;
    const bool indexed = !place.steps.empty() && place.steps[0].kind == ir::Step::Kind::index;
    return &held_[{place.global ? ~0U : place.variable, indexed ? place.steps[0].index + 1 : 0}];
  }

  Held gather(llvm::ArrayRef<ir::Operand> operands) {
    Held all;
    for (const ir::Operand& operand : operands) {
      if (const Held* given = operand.has_place() ? slot(operand.place) : nullptr) {
        prefer(all.word, given->word);
        llvm::append_range(all.handlers, given->handlers);
      }
      if (operand.kind == Kind::text) prefer(all.word, literal(operand.name));
      if (operand.kind == Kind::function) found_.makers.try_emplace(operand.number, id_);
      if (operand.kind == Kind::class_ || (operand.kind == Kind::function && operand.type.is(ir::Type::code)))
        all.handlers.push_back(operand.number);
    }
    return all;
  }

  Word literal(ir::Name text) {
    const bool follows_name = ir::text_of(std::exchange(last_, text)) == "name";
    if (!may_name_a_tool(text)) return {};
    if (follows_name && defined_.reason == Word::none && ir::text_of(text) != "type")
      defined_ = {text, Word::in_definition};
    if (first_ == ir::Name()) first_ = text;
    return {text, Word::beside};
  }

  /// A tool's class sets its own name, or hands it to its base.
  void note_own_name(const ir::Instruction& instruction, const ir::Place& place, const Word& word) {
    const llvm::StringRef name = ir::text_of(function_.name);
    const bool is_constructor = ir::last_part(name) == ir::last_part(ir::owner_part(name));
    const bool is_base = instruction.callee.is(ir::Callee::constructor) && place.variable == ir::first_parameter &&
                         place.steps.size() == 1;
    const bool is_own_field =
        word.reason == Word::named && (is_constructor ? place.variable == ir::first_parameter
                                                      : !function_.overrides.empty() && function_.parameter_count == 1);
    if (is_own_field || (is_constructor && is_base && word.reason != Word::none))
      prefer(found_.classes[function_.owner], {word.text, Word::beside});
  }

  void register_handlers(Held& met) {
    if (met.word.reason != Word::none && !met.handlers.empty()) {
      for (const ir::Symbol handler : std::exchange(met.handlers, {})) prefer(found_.handlers[handler], met.word);
      defined_ = {};
    }
    llvm::sort(met.handlers);
    met.handlers.erase(llvm::unique(met.handlers), met.handlers.end());
  }

  const FunctionId id_;
  const ir::Function& function_;
  Registrations& found_;
  /// By variable and first index, since one table may list many tools.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Held> held_;
  ir::Name first_{}, last_{};
  Word defined_;
};

}  // namespace

bool may_name_a_tool(ir::Name name) {
  const llvm::StringRef text = ir::text_of(name);
  return text.size() > 1 && text.size() <= 64 && llvm::isAlpha(text[0]) &&
         llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-' || c == '.'; });
}

Registrations find_registrations(const Program& program) {
  Registrations found;
  for (FunctionId id = 0; id < program.size(); ++id) {
    Survey survey(program, id, found);
    program.for_each_instruction(id,
                                 [&](const ir::Instruction& instruction, Site /*site*/) { survey.add(instruction); });
    survey.finish();
  }
  return found;
}

}  // namespace weir::flow
