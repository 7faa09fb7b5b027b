// Clang's declarations, types and locations in the IR's terms.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

#include "analyzer/ir/ir.hpp"
#include "analyzer/project/project.hpp"

namespace weir::frontend {

/// Which files are the project's own, and what they are called.
class FileNames {
 public:
  FileNames(const project::Project& project, const clang::SourceManager& sources)
      : project_(project), sources_(sources) {}

  bool is_own(clang::SourceLocation location) { return file_at(location).own; }
  ir::Name file_of(clang::SourceLocation location) { return file_at(location).name; }
  /// Inside a macro, this is where the macro is used.
  ir::Position position(clang::SourceRange range);

 private:
  struct File {
    ir::Name name{};
    bool own = false;
  };
  File file_at(clang::SourceLocation location);

  const project::Project& project_;
  const clang::SourceManager& sources_;
  llvm::DenseMap<clang::FileID, File> files_;
};

class Describer {
 public:
  Describer(FileNames& files, clang::ASTContext& context) : files(files), context(context) {}

  bool is_own(const clang::Decl* decl);
  bool is_stand_in(const clang::Decl* decl);
  /// The stand-in for the class of which this is a method, or is inside a method. Null where that class is declared.
  const clang::CXXRecordDecl* absent_class_of(const clang::Decl* decl);
  /// Without template arguments, and without inline, anonymous or reserved namespaces.
  ir::Name name(const clang::NamedDecl* decl);
  ir::Symbol symbol(const clang::NamedDecl* decl);
  ir::Type type(clang::QualType type);
  ir::Step field(const clang::FieldDecl* field);

  FileNames& files;
  clang::ASTContext& context;

 private:
  ir::Type describe(clang::QualType type);
  void describe_class(const clang::CXXRecordDecl* record, ir::Type& result);
  void describe_arguments(llvm::ArrayRef<clang::TemplateArgument> arguments, ir::Type& result);

  llvm::DenseMap<const clang::Decl*, ir::Name> names_;
  llvm::DenseMap<const clang::Decl*, ir::Symbol> symbols_;
  llvm::DenseMap<const clang::Decl*, ir::Step> fields_;
  llvm::DenseMap<clang::QualType, ir::Type> types_;
};

std::string simple_name(clang::DeclarationName name);

/// As UTF-8, whatever the literal's width.
std::string text_of(const clang::StringLiteral& literal);

}  // namespace weir::frontend
