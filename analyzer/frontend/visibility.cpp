#include "analyzer/frontend/visibility.hpp"

#include <llvm/Support/xxhash.h>

#include "analyzer/frontend/compiler.hpp"

namespace weir::frontend {

using namespace clang;

std::uint32_t identifier_hash(llvm::StringRef identifier) { return llvm::xxh3_64bits(identifier); }

Visibility::Visibility(const HeaderIndex& index, Preprocessor& preprocessor, FileNames& files)
    : index_(index), preprocessor_(preprocessor), files_(files), included_(index.files.size()) {
  for (const auto& [position, file] : llvm::enumerate(index.files)) indexes_[{file.device, file.inode}] = position;
}

bool Visibility::hidden(SourceLocation location) const {
  const SourceManager& sources = preprocessor_.getSourceManager();
  if (location.isInvalid() || !sources.isLoadedSourceLocation(location)) return false;
  const OptionalFileEntryRef file = sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(location)));
  if (!file) return false;
  const auto found = indexes_.find(file->getUniqueID());
  return file->getName().starts_with(virtual_folder) || (found != indexes_.end() && !included_[found->second]);
}

void Visibility::use(SourceLocation location) { changed_meaning_ |= hidden(location); }

void Visibility::use(const FunctionDecl& function) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const auto is_hidden = [&](const FunctionDecl* decl) { return !decl->isImplicit() && hidden(decl->getLocation()); };
  changed_meaning_ |= llvm::all_of((pattern ? pattern : &function)->redecls(), is_hidden);
}

void Visibility::use_macro(const Token& name, const MacroDefinition& definition) {
  const MacroInfo* macro = definition.getMacroInfo();
  if (!macro || !name.getLocation().isFileID() || !files_.is_own(name.getLocation())) return;
  // Several headers define NULL and its like, whichever comes first.
  if (llvm::is_contained({"NULL", "SEEK_SET", "SEEK_CUR", "SEEK_END"}, name.getIdentifierInfo()->getName())) return;
  use(macro->getDefinitionLoc());
}

void Visibility::MacroDefined(const Token& name, const MacroDirective* directive) {
  if (!files_.is_own(name.getLocation())) return;
  const MacroDirective* before = directive->getPrevious();
  if (before && before->isDefined() &&
      before->getMacroInfo()->isIdenticalTo(*directive->getMacroInfo(), preprocessor_, false)) {
    return;
  }
  configured_ |= llvm::binary_search(index_.identifiers, identifier_hash(name.getIdentifierInfo()->getName()));
}

void Visibility::InclusionDirective(SourceLocation /*hash*/, const Token& /*directive*/, llvm::StringRef /*name*/,
                                    bool /*angled*/, CharSourceRange /*range*/, OptionalFileEntryRef file,
                                    llvm::StringRef /*folder*/, llvm::StringRef /*relative*/, const Module* /*module*/,
                                    bool /*imported*/, SrcMgr::CharacteristicKind /*kind*/) {
  const auto found = file ? indexes_.find(file->getUniqueID()) : indexes_.end();
  if (found == indexes_.end() || included_[found->second]) return;
  changed_meaning_ |= configured_;
  for (std::vector<std::uint32_t> pending{found->second}; !pending.empty();) {
    const std::uint32_t next = pending.back();
    pending.pop_back();
    if (included_[next]) continue;
    included_[next] = true;
    llvm::append_range(pending, index_.files[next].includes);
  }
}

}  // namespace weir::frontend
