// With library bodies skipped, nothing picks the constructor that `make_unique<T>(…)` runs. Sema is asked here.
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

QualType type_argument(llvm::ArrayRef<TemplateArgument> arguments, std::size_t index) {
  if (index >= arguments.size() || arguments[index].getKind() != TemplateArgument::Type) return {};
  return arguments[index].getAsType();
}

/// The type that the function builds, and how many leading arguments are not for the constructor.
std::pair<QualType, unsigned> built_type(const FunctionDecl& function) {
  const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
  if (!primary || !function.getIdentifier()) return {};
  const llvm::ArrayRef<ParmVarDecl*> parameters = primary->getTemplatedDecl()->parameters();
  if (parameters.empty() || !parameters.back()->isParameterPack()) return {};
  const llvm::StringRef name = function.getName();
  if (!name.starts_with("make_") && !name.contains("emplace") && name != "create" && name != "construct_at") return {};

  const unsigned leading = parameters.size() - 1;
  const bool keyed = name == "try_emplace";
  if (const QualType chosen = type_argument(function.getTemplateSpecializationArgs()->asArray(), 0);
      !chosen.isNull() && !keyed) {
    return {chosen, leading};
  }
  const auto* owner = dyn_cast<ClassTemplateSpecializationDecl>(function.getDeclContext());
  if (!owner) return {};
  const bool is_map = owner->getName().contains_insensitive("map") || owner->getName() == "QHash";
  return {type_argument(owner->getTemplateArgs().asArray(), is_map), is_map ? 1 : leading};
}

}  // namespace

std::optional<ForwardedConstruction> forwarded_construction(Sema& sema, const CallExpr& call) {
  const auto [type, leading] = built_type(*call.getDirectCallee());
  if (type.isNull() || !type->isRecordType() || leading > call.getNumArgs()) return std::nullopt;
  llvm::SmallVector<Expr*> arguments;
  for (const Expr* argument : llvm::drop_begin(call.arguments(), leading))
    arguments.push_back(const_cast<Expr*>(argument));

  ExprResult built;
  {
    const Sema::SFINAETrap trap(sema);
    const SourceLocation location = call.getExprLoc();
    TypeSourceInfo* written = sema.getASTContext().getTrivialTypeSourceInfo(type, location);
    built =
        sema.BuildCXXTypeConstructExpr(written, location, arguments, call.getEndLoc(), /*ListInitialization=*/false);
    if (trap.hasErrorOccurred() || !built.isUsable() || built.get()->containsErrors()) return std::nullopt;
  }
  sema.PerformPendingInstantiations();
  return ForwardedConstruction{built.get(), leading};
}

}  // namespace weir::frontend
