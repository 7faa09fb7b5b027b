#include "analyzer/frontend/describer.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Index/USRGeneration.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/frontend/compiler.hpp"

namespace weir::frontend {

using namespace clang;

FileNames::File FileNames::file_at(SourceLocation location) {
  if (location.isInvalid()) return {};
  location = sources_.getFileLoc(location);
  const FileID id = sources_.getFileID(location);
  const auto [entry, added] = files_.try_emplace(id);
  const OptionalFileEntryRef file = added ? sources_.getFileEntryRefForID(id) : std::nullopt;
  if (!file) return entry->second;

  const bool system = sources_.isInSystemHeader(location);
  std::filesystem::path path = file->getName().str();
  // Resolving links costs system calls, which the hundreds of system headers do not deserve.
  if (!system || file->getName().starts_with(project_.root.native())) {
    path = sources_.getFileManager().getCanonicalName(*file).str();
  }
  const std::string relative = path.lexically_normal().lexically_relative(project_.root);
  const bool outside = relative.empty() || relative.starts_with("../");
  // A folder of the tree may be on the system path, so inside the tree only the project's list decides.
  entry->second = {ir::intern(outside && system ? path.native() : relative),
                   outside ? !system : !project_.library_files.contains(relative)};
  return entry->second;
}

ir::Position FileNames::position(SourceRange range) {
  if (range.getBegin().isInvalid()) return {};
  const SourceLocation begin = sources_.getFileLoc(range.getBegin());
  SourceLocation end = range.getEnd().isValid() ? sources_.getFileLoc(range.getEnd()) : begin;
  const auto [file, offset] = sources_.getDecomposedLoc(begin);
  if (sources_.getFileID(end) != file || end < begin) end = begin;
  static const LangOptions any_language;
  const unsigned end_offset = sources_.getFileOffset(end) + Lexer::MeasureTokenLength(end, sources_, any_language);
  return {file_of(begin), sources_.getLineNumber(file, offset), sources_.getColumnNumber(file, offset),
          sources_.getLineNumber(file, end_offset), sources_.getColumnNumber(file, end_offset)};
}

std::string simple_name(DeclarationName name) {
  switch (name.getNameKind()) {
    case DeclarationName::CXXConversionFunctionName:
      return name.getCXXNameType()->isBooleanType() ? "operator_bool" : "operator_cast";
    case DeclarationName::CXXLiteralOperatorName:
      return "operator_literal";
    case DeclarationName::CXXConstructorName:
    case DeclarationName::CXXDestructorName:
      return llvm::StringRef(name.getAsString()).split('<').first.str();
    default:
      return name.getAsString();
  }
}

std::string text_of(const StringLiteral& literal) {
  if (literal.getCharByteWidth() == 1) return literal.getBytes().str();
  std::string text;
  for (unsigned i = 0; i < literal.getLength(); ++i) {
    char buffer[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char* end = buffer;
    if (llvm::ConvertCodePointToUTF8(literal.getCodeUnit(i), end)) text.append(buffer, end);
  }
  return text;
}

bool Describer::is_own(const Decl* decl) {
  if (const auto* tag = dyn_cast<TagDecl>(decl); tag && tag->getDefinition()) decl = tag->getDefinition();
  if (const auto* function = dyn_cast<FunctionDecl>(decl)) {
    // C declares an unknown function where it is first called.
    if (function->isImplicit() && !isa<CXXMethodDecl>(function)) return false;
    decl = function->getDefinition() ? function->getDefinition() : function->getFirstDecl();
  }
  return !decl->isFromASTFile() && files.is_own(decl->getLocation());
}

bool Describer::is_stand_in(const Decl* decl) {
  return ir::text_of(files.file_of(decl->getLocation())).starts_with(virtual_folder);
}

const CXXRecordDecl* Describer::absent_class_of(const Decl* decl) {
  while (const DeclContext* enclosing = decl->getParentFunctionOrMethod()) decl = cast<Decl>(enclosing);
  const auto* method = dyn_cast<CXXMethodDecl>(decl);
  return method && !is_stand_in(method) && is_stand_in(method->getParent()) ? method->getParent() : nullptr;
}

ir::Name Describer::name(const NamedDecl* decl) {
  if (const auto known = names_.find(decl); known != names_.end()) return known->second;
  std::string own = simple_name(decl->getDeclName());
  if (const auto* space = dyn_cast<NamespaceDecl>(decl)) {
    if (space->isInline() || own.starts_with("__")) own.clear();
  } else if (const auto* tag = dyn_cast<TagDecl>(decl); tag && own.empty()) {
    const auto* record = dyn_cast<CXXRecordDecl>(tag);
    const TypedefNameDecl* alias = tag->getTypedefNameForAnonDecl();
    own = alias ? alias->getName().str() : record && record->isLambda() ? "(lambda)" : "(unnamed)";
  } else if (const auto* method = dyn_cast<CXXMethodDecl>(decl); method && method->getParent()->isLambda()) {
    own.clear();
  }

  const DeclContext* parent = decl->getDeclContext();
  while (parent && !isa<NamedDecl>(parent)) parent = parent->getParent();
  const auto* function = dyn_cast<FunctionDecl>(decl);
  const llvm::StringRef outer =
      parent && !(function && function->isExternC()) ? ir::text_of(name(cast<NamedDecl>(parent))) : "";
  return names_[decl] = ir::intern(outer.str() + (outer.empty() || own.empty() ? "" : "::") + own);
}

ir::Symbol Describer::symbol(const NamedDecl* decl) {
  decl = cast<NamedDecl>(decl->getCanonicalDecl());
  if (const auto known = symbols_.find(decl); known != symbols_.end()) return known->second;

  llvm::SmallString<256> key;
  const auto* function = dyn_cast<FunctionDecl>(decl);
  if (function && function->isExternC()) {
    key = function->getName();
  } else if (index::generateUSRForDecl(decl, key)) {
    key = ir::text_of(name(decl));
  }
  llvm::raw_svector_ostream out(key);
  const SourceManager& sources = context.getSourceManager();
  const auto* tag = dyn_cast<TagDecl>(decl);
  const Decl* home = tag && tag->getDefinition() ? tag->getDefinition() : decl;
  // An explicit instantiation has a place of its own, which other units do not see.
  if (const auto* record = dyn_cast<CXXRecordDecl>(home); record && record->getTemplateInstantiationPattern())
    home = record->getTemplateInstantiationPattern();
  // Two programs may each define a class of one name, so its file is part of its identity, and of its members'.
  if (const auto* owner = dyn_cast<RecordDecl>(decl->getDeclContext())) {
    out << symbol(owner);
  } else if (tag || !decl->isExternallyVisible() || decl->getParentFunctionOrMethod()) {
    out << ir::text_of(files.file_of(home->getLocation()));
  }
  if (const DeclContext* enclosing = decl->getParentFunctionOrMethod(); enclosing && !function) {
    if (const auto* named = dyn_cast<NamedDecl>(enclosing)) out << symbol(named);
  }
  if (tag && !tag->getIdentifier()) out << sources.getFileOffset(sources.getSpellingLoc(home->getLocation()));
  // Template arguments that are local types are named by their file's base name only.
  const bool instantiated = isa<ClassTemplateSpecializationDecl>(decl) || (function && function->getPrimaryTemplate());
  if (instantiated && !decl->isExternallyVisible()) {
    out << ir::text_of(files.file_of(sources.getLocForStartOfFile(sources.getMainFileID())));
  }
  return symbols_[decl] = llvm::xxh3_64bits(key);
}

ir::Step Describer::field(const FieldDecl* field) {
  if (const auto known = fields_.find(field); known != fields_.end()) return known->second;
  const RecordDecl* owner = field->getParent();
  std::string own_name = field->getName().str();
  const auto* closure = dyn_cast<CXXRecordDecl>(owner);
  if (closure && closure->isLambda() && field->getFieldIndex() < closure->capture_size()) {
    const LambdaCapture* capture = closure->getCapture(field->getFieldIndex());
    own_name = capture->capturesVariable() ? capture->getCapturedVar()->getName() : "this";
  }
  std::string text = ir::text_of(name(owner)).str() + "::" + own_name;
  const bool own = is_own(owner) && !text.starts_with("untyped::");
  // A named field is the same wherever an `#if` puts it.
  if (own) text += "@" + llvm::utohexstr(symbol(owner) + (field->getName().empty() ? field->getFieldIndex() : 0));
  return fields_[field] = {own ? ir::Step::Kind::field : ir::Step::Kind::library_field, ir::intern(text)};
}

ir::Type Describer::type(QualType type) {
  if (type.isNull()) return {.shape = ir::Shape::untyped, .flags = ir::Type::code};
  type = type.getCanonicalType();
  if (const auto known = types_.find(type); known != types_.end()) return known->second;
  const ir::Type result = describe(type);
  return types_[type] = result;
}

ir::Type Describer::describe(QualType type) {
  using ir::Shape;
  if (type->isReferenceType()) {
    const QualType referent = type.getNonReferenceType();
    ir::Type result = this->type(referent);
    result.flags |= ir::Type::reference;
    if (type->isLValueReferenceType() && !referent.isConstQualified()) result.flags |= ir::Type::writable;
    return result;
  }
  if (type->isDependentType() || type->isUndeducedType() || type->isPlaceholderType()) return this->type({});
  if (const auto* atomic = type->getAs<AtomicType>()) return this->type(atomic->getValueType());
  if (type->isVoidType()) return {};
  if (type->isAnyCharacterType()) return {.shape = Shape::character};
  if (type->isBooleanType()) return {.shape = Shape::number, .flags = ir::Type::boolean};
  if (type->isArithmeticType() || type->isEnumeralType() || type->isNullPtrType()) return {.shape = Shape::number};
  if (type->isFunctionType() || type->isMemberPointerType()) return {.shape = Shape::pointer, .flags = ir::Type::code};
  if (type->isPointerType() || type->isArrayType()) {
    const QualType target =
        type->isPointerType() ? type->getPointeeType() : context.getAsArrayType(type)->getElementType();
    ir::Type result = this->type(target);
    result.flags &= ir::Type::own | ir::Type::code;
    result.shape = result.shape == Shape::character ? Shape::c_string
                   : type->isArrayType()            ? Shape::object
                                                    : Shape::pointer;
    if (!target.isConstQualified() && !target->isFunctionType()) result.flags |= ir::Type::writable;
    if (target->isVoidType()) result.flags |= ir::Type::opaque | ir::Type::code;
    return result;
  }
  ir::Type result{.shape = Shape::object};
  if (const RecordDecl* record = type->getAsRecordDecl()) {
    result.name = name(record);
    if (is_own(record)) result.flags |= ir::Type::own;
    if (const auto* cxx = dyn_cast<CXXRecordDecl>(record)) describe_class(cxx, result);
  }
  return result;
}

void Describer::describe_class(const CXXRecordDecl* record, ir::Type& result) {
  const llvm::StringRef name = ir::text_of(result.name);
  if (name == "std::basic_string" || name == "std::basic_string_view") return;
  const bool callable = result.is(ir::Type::own) && record->hasDefinition() &&
                        !record->lookup(context.DeclarationNames.getCXXOperatorName(OO_Call)).empty();
  if (callable || name == "std::any" || name == "untyped") result.flags |= ir::Type::code;
  // A nested class, such as a container's iterator, holds what the container does.
  for (const DeclContext* scope = record; scope->isRecord(); scope = scope->getParent()) {
    const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(scope);
    if (instance) describe_arguments(instance->getTemplateArgs().asArray(), result);
  }
}

void Describer::describe_arguments(llvm::ArrayRef<TemplateArgument> arguments, ir::Type& result) {
  for (const TemplateArgument& argument : arguments) {
    if (argument.getKind() == TemplateArgument::Pack) describe_arguments(argument.pack_elements(), result);
    if (argument.getKind() != TemplateArgument::Type) continue;
    const ir::Type inner = type(argument.getAsType());
    result.flags |= inner.flags & ir::Type::code;
    if (result.inner != ir::Name()) continue;
    result.inner = inner.is(ir::Type::own) ? inner.name : inner.inner;
    result.nesting = inner.is(ir::Type::own) ? 1 : inner.nesting + 1;
  }
}

}  // namespace weir::frontend
