// A shared header holds more than any one unit includes. This notices when that changes what a unit means.
#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

#include "analyzer/frontend/describer.hpp"
#include "analyzer/frontend/shared_headers.hpp"

namespace weir::frontend {

std::uint32_t identifier_hash(llvm::StringRef identifier);

class Visibility : public clang::PPCallbacks {
 public:
  Visibility(const HeaderIndex& index, clang::Preprocessor& preprocessor, FileNames& files);

  /// Notes that the unit depends on what is declared there.
  void use(clang::SourceLocation location);
  void use(const clang::FunctionDecl& function);
  bool changed_meaning() const { return changed_meaning_; }

 private:
  bool hidden(clang::SourceLocation location) const;
  void use_macro(const clang::Token& name, const clang::MacroDefinition& definition);

  void InclusionDirective(clang::SourceLocation hash, const clang::Token& directive, llvm::StringRef name, bool angled,
                          clang::CharSourceRange range, clang::OptionalFileEntryRef file, llvm::StringRef folder,
                          llvm::StringRef relative, const clang::Module* module, bool imported,
                          clang::SrcMgr::CharacteristicKind kind) override;
  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override;
  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition, clang::SourceRange /*range*/,
                    const clang::MacroArgs* /*arguments*/) override {
    use_macro(name, definition);
  }
  void Defined(const clang::Token& name, const clang::MacroDefinition& definition,
               clang::SourceRange /*range*/) override {
    use_macro(name, definition);
  }
  void Ifdef(clang::SourceLocation /*at*/, const clang::Token& name,
             const clang::MacroDefinition& definition) override {
    use_macro(name, definition);
  }
  void Ifndef(clang::SourceLocation /*at*/, const clang::Token& name,
              const clang::MacroDefinition& definition) override {
    use_macro(name, definition);
  }

  const HeaderIndex& index_;
  clang::Preprocessor& preprocessor_;
  FileNames& files_;
  llvm::DenseMap<llvm::sys::fs::UniqueID, std::uint32_t> indexes_;
  std::vector<bool> included_;
  /// Own code has defined a macro that a shared header, included later, may have tested.
  bool configured_ = false;
  bool changed_meaning_ = false;
};

}  // namespace weir::frontend
