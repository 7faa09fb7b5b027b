#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include "analyzer/frontend/lowering.hpp"

namespace weir::frontend {

using namespace clang;

UnitLowering::UnitLowering(FileNames& files, Sema& sema, ir::Unit& unit)
    : describe(files, sema.getASTContext()), sema(sema), unit_(unit) {}

void UnitLowering::add(const Decl* decl) {
  if (!decl || !seen_.insert(decl).second) return;
  if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(decl)) {
    if (!describe.files.is_own(decl->getLocation())) return;
    for (const Decl* member : cast<DeclContext>(decl)->noload_decls()) add(member);
    return;
  }
  if (!describe.is_own(decl)) return;

  if (const auto* function = dyn_cast<FunctionDecl>(decl)) {
    add_annotations(function);
    const FunctionDecl* definition = function->getDefinition();
    if (definition != function) return add(definition);
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    // A generic lambda that only a skipped library body calls is never instantiated, so its pattern stands in.
    if (!function->isDependentContext() || (method && method->getParent()->isLambda())) pending_.push_back(function);
  } else if (const auto* variable = dyn_cast<VarDecl>(decl)) {
    if (variable->hasInit() && !variable->isTemplated() && !variable->getType()->isArithmeticType()) {
      pending_.push_back(variable);
    }
  } else if (const auto* record = dyn_cast<CXXRecordDecl>(decl)) {
    add_class(record);
  } else if (const auto* friend_decl = dyn_cast<FriendDecl>(decl)) {
    add(friend_decl->getFriendDecl());
  } else if (const auto* function_template = dyn_cast<FunctionTemplateDecl>(decl)) {
    for (const FunctionDecl* instance : function_template->specializations()) add(instance);
  } else if (const auto* class_template = dyn_cast<ClassTemplateDecl>(decl)) {
    for (const CXXRecordDecl* instance : class_template->specializations()) add(instance);
  } else if (const auto* variable_template = dyn_cast<VarTemplateDecl>(decl)) {
    for (const VarDecl* instance : variable_template->specializations()) add(instance);
  }
}

void UnitLowering::add_class(const CXXRecordDecl* record) {
  if (!record->isThisDeclarationADefinition() || record->isDependentContext() || record->isLambda()) return;
  if (record->isPolymorphic()) {
    ir::Class described{describe.symbol(record)};
    for (const CXXBaseSpecifier& base : record->bases()) {
      if (const CXXRecordDecl* decl = base.getType()->getAsCXXRecordDecl())
        described.bases.push_back(describe.symbol(decl));
    }
    unit_.classes.push_back(std::move(described));
  }
  for (const Decl* member : record->decls()) {
    if (!member->isImplicit()) add(member);
  }
}

void UnitLowering::add_annotations(const FunctionDecl* function) {
  for (const auto* attribute : function->specific_attrs<AnnotateAttr>()) {
    if (attribute->isInherited() || !attribute->getAnnotation().starts_with("weir:")) continue;
    unit_.annotations.push_back({describe.name(function), ir::intern(attribute->getAnnotation().drop_front(5).trim()),
                                 describe.files.position(attribute->getRange())});
  }
}

void UnitLowering::lower_all() {
  // NOLINTNEXTLINE(modernize-loop-convert): lowering adds to the list.
  for (std::size_t next = 0; next < pending_.size(); ++next) {
    FunctionLowering lowering(*this);
    if (const auto* function = dyn_cast<FunctionDecl>(pending_[next])) {
      if (!function->getBody()) continue;
      unit_.functions.push_back(lowering.lower(*function));
    } else {
      unit_.functions.push_back(lowering.lower_initializer(*cast<VarDecl>(pending_[next])));
    }
    llvm::move(lowering.binders, std::back_inserter(unit_.functions));
  }
}

}  // namespace weir::frontend
