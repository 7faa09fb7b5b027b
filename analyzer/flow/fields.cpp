#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include "analyzer/flow/program.hpp"

namespace weir::flow {
namespace {

using rules::FieldRole;
using Kind = ir::Step::Kind;

void for_each_place(std::vector<ir::Unit>& units, llvm::function_ref<void(ir::Place&, ir::Operand*)> visit) {
  for (ir::Unit& unit : units) {
    for (ir::Function& function : unit.functions) {
      for (ir::Block& block : function.blocks) {
        for (ir::Instruction& instruction : block.instructions) {
          visit(instruction.target, nullptr);
          for (ir::Operand& operand : instruction.operands) visit(operand.place, &operand);
        }
      }
    }
  }
}

class FieldResolver {
 public:
  explicit FieldResolver(const rules::Policy& policy) : policy_(policy) {}

  void learn(const ir::Place& place) {
    for (const ir::Step& step : place.steps) {
      if (step.kind != Kind::field || !seen_.try_emplace(step.name).second) continue;
      const auto [entry, added] = own_fields_.try_emplace(field_name(step.name), step.name);
      if (!added) entry->second = ir::Name();
    }
  }

  /// A class that a tool generates, such as a form, is absent. It shows as a field through which pointers are reached
  /// that no own class has.
  void learn_generated(const ir::Place& place) {
    for (llvm::ArrayRef<ir::Step> rest = place.steps; rest.size() >= 4; rest = rest.drop_front()) {
      const bool fits = rest[0].kind == Kind::field && rest[1].kind == Kind::dereference &&
                        rest[2].kind == Kind::named_field && rest[3].kind == Kind::dereference;
      if (fits && !own_fields_.contains(ir::text_of(rest[2].name)) && !role_of(rest[2]))
        generated_.insert(rest[0].name);
    }
  }

  void rewrite(ir::Place& place, ir::Operand* operand) {
    if (llvm::none_of(place.steps, [](const ir::Step& step) {
          return step.kind == Kind::library_field || step.kind == Kind::named_field;
        }))
      return;
    bool drops_dereference = false;
    const auto steps = std::exchange(place.steps, {});
    for (const ir::Step& step : steps) {
      if (std::exchange(drops_dereference, false) && step.kind == Kind::dereference) continue;
      const std::optional<FieldRole> role = role_of(step);
      if (!role) {
        if (step.kind != Kind::named_field) {
          place.steps.push_back(step);
        } else if (place.steps.size() >= 2 && generated_.contains(place.steps.end()[-2].name)) {
          place.steps.push_back({Kind::field, ir::intern("untyped::" + ir::text_of(step.name).str())});
        } else if (const ir::Name only = own_fields_.lookup(ir::text_of(step.name)); only != ir::Name()) {
          // Where several classes have a field of that name, it stands for the whole object.
          place.steps.push_back({Kind::field, only});
        }
        continue;
      }
      if (*role == FieldRole::first || *role == FieldRole::second)
        place.steps.push_back({Kind::index, {}, *role == FieldRole::second});
      if (*role == FieldRole::child) place.steps.push_back({Kind::element});
      if (*role == FieldRole::clean && operand) operand->kind = ir::Operand::Kind::unknown;
      if (*role == FieldRole::clean && !operand) place.steps.push_back(step);
      // These are pointers into the struct itself.
      drops_dereference = *role == FieldRole::child || *role == FieldRole::sibling || *role == FieldRole::content;
    }
    if (drops_dereference && operand && operand->kind == ir::Operand::Kind::value)
      operand->kind = ir::Operand::Kind::address;
  }

 private:
  std::optional<FieldRole> role_of(const ir::Step& step) {
    if (step.kind != Kind::library_field && step.kind != Kind::named_field) return std::nullopt;
    const auto [entry, added] = seen_.try_emplace(step.name);
    if (!added) return entry->second;
    const llvm::StringRef name = ir::text_of(step.name);
    const bool class_unknown = step.kind == Kind::named_field || name.starts_with("untyped::");
    if (step.kind == Kind::named_field && own_fields_.contains(name)) return std::nullopt;
    for (const rules::FieldModel& model : policy_.fields) {
      for (const std::string& pattern : model.names) {
        if (class_unknown ? ir::last_part(pattern) == ir::last_part(name) : rules::name_matches(pattern, name))
          entry->second = model.role;
      }
    }
    return entry->second;
  }

  const rules::Policy& policy_;
  llvm::DenseMap<ir::Name, std::optional<FieldRole>> seen_;
  /// The fields that point to an object of a generated class.
  llvm::DenseSet<ir::Name> generated_;
  /// By simple name; empty where several classes have one.
  llvm::StringMap<ir::Name> own_fields_;
};

}  // namespace

llvm::StringRef field_name(ir::Name field) { return ir::last_part(ir::text_of(field).split('@').first); }

void resolve_fields(std::vector<ir::Unit>& units, const rules::Policy& policy) {
  FieldResolver resolver(policy);
  for_each_place(units, [&](ir::Place& place, ir::Operand* /*operand*/) { resolver.learn(place); });
  for_each_place(units, [&](ir::Place& place, ir::Operand* /*operand*/) { resolver.learn_generated(place); });
  for_each_place(units, [&](ir::Place& place, ir::Operand* operand) { resolver.rewrite(place, operand); });
}

}  // namespace weir::flow
