#include "analyzer/frontend/call_site.hpp"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/ParentMap.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>

#include "analyzer/frontend/compiler.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

using Sites = std::vector<std::variant<CallSite, NotMechanical>>;

void require(bool holds, const char* otherwise) {
  if (!holds) throw NotMechanical(otherwise);
}

bool is_string(QualType type) {
  const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->isInStdNamespace() && record->getName() == "basic_string" &&
         record->getTemplateArgs()[0].getAsType()->isCharType();
}

bool is_c_string(QualType type) {
  return (type->isPointerType() || type->isArrayType()) && type->getPointeeOrArrayElementType()->isCharType();
}

const Expr* bare(const Expr* expression) {
  for (const Expr* last = nullptr; expression != last;) {
    last = expression;
    expression = expression->IgnoreImplicit()->IgnoreParens();
  }
  return expression;
}

/// Empty unless the function is a C library's or the standard library's.
llvm::StringRef library_name(const Decl* decl) {
  const auto* function = dyn_cast_or_null<FunctionDecl>(decl);
  if (!function || !function->getIdentifier()) return {};
  return function->isExternC() || function->isInStdNamespace() ? function->getName() : "";
}

void collect(const Stmt* statement, std::vector<const Stmt*>& all) {
  if (!statement) return;
  all.push_back(statement);
  for (const Stmt* child : statement->children()) collect(child, all);
}

/// Reads the calls in one function's body.
class BodyReader {
 public:
  BodyReader(ASTContext& context, Stmt* body, SourceRange function)
      : context_(context), parents_(body), function_(function) {
    collect(body, all_);
  }

  CallSite read(std::size_t offset) {
    const auto found = llvm::find_if(all_, [&](const Stmt* each) {
      return isa<CallExpr>(each) && !library_name(cast<CallExpr>(each)->getCalleeDecl()).empty() &&
             context_.getSourceManager().getDecomposedExpansionLoc(each->getBeginLoc()).second == offset;
    });
    require(found != all_.end(), "the call is in a macro or depends on a template's argument");
    const auto& call = *cast<CallExpr>(*found);
    site_ = {.callee = library_name(call.getCalleeDecl()).str(),
             .name = span_of(call.getCallee()->getSourceRange()),
             .function = span_of(function_)};
    const bool is_sql = site_.callee.starts_with("sqlite3_");
    const Expr* text = call.getArg(is_sql ? 1 : 0);
    const Expr* last = text;
    if (site_.callee == "popen") {
      last = call.getArg(1);
      const auto* mode = dyn_cast<StringLiteral>(bare(last));
      require(mode && mode->getBytes() == "r", "the pipe is not opened for reading");
      find_closers(call);
    } else if (site_.callee == "sqlite3_prepare_v2") {
      last = call.getArg(2);
      const auto length = last->getIntegerConstantExpr(context_);
      require(length && length->isNegative() && is_null(call.getArg(4)), "the call uses the text's length or tail");
    }
    site_.arguments = span_of({text->getBeginLoc(), last->getEndLoc()});
    add_parts(through_variable(string_behind(text)));
    return site_;
  }

 private:
  Span span_of(SourceRange range) const {
    const SourceManager& sources = context_.getSourceManager();
    const auto chars = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(range), sources, context_.getLangOpts());
    require(chars.isValid(), "part of it is written in a macro");
    return {sources.getFileOffset(chars.getBegin()), sources.getFileOffset(chars.getEnd())};
  }

  bool is_null(const Expr* expression) const {
    return expression->IgnoreParenImpCasts()->isNullPointerConstant(context_, Expr::NPC_ValueDependentIsNotNull) !=
           Expr::NPCK_NotNull;
  }

  std::vector<const Stmt*> uses_of(const Decl* decl) const {
    std::vector<const Stmt*> uses;
    llvm::copy_if(all_, std::back_inserter(uses), [&](const Stmt* each) {
      return isa<DeclRefExpr>(each) && cast<DeclRefExpr>(each)->getDecl() == decl;
    });
    return uses;
  }

  const Stmt* user_of(const Stmt* expression) const {
    do {
      expression = parents_.getParent(expression);
    } while (isa_and_nonnull<ImplicitCastExpr, ParenExpr, FullExpr, MaterializeTemporaryExpr>(expression));
    return expression;
  }

  static const Expr* string_behind(const Expr* text) {
    const auto* call = dyn_cast<CXXMemberCallExpr>(bare(text));
    const CXXMethodDecl* method = call ? call->getMethodDecl() : nullptr;
    require(method && method->getIdentifier() && (method->getName() == "c_str" || method->getName() == "data") &&
                is_string(call->getImplicitObjectArgument()->getType()),
            "the text is not a std::string that is joined with +");
    return call->getImplicitObjectArgument();
  }

  const Expr* through_variable(const Expr* text) {
    const auto* name = dyn_cast<DeclRefExpr>(bare(text));
    if (!name) return text;
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    const auto declaration = llvm::find_if(all_, [&](const Stmt* each) {
      const auto* statement = dyn_cast<DeclStmt>(each);
      return statement && statement->isSingleDecl() && statement->getSingleDecl() == variable;
    });
    require(declaration != all_.end() && variable->hasLocalStorage() && variable->hasInit() &&
                isa_and_nonnull<CompoundStmt>(parents_.getParent(*declaration)),
            "the text is put together elsewhere");
    require(uses_of(variable).size() == 1, "the string is changed or used elsewhere too");
    site_.variable = {variable->getName().str(), span_of((*declaration)->getSourceRange())};
    return variable->getInit();
  }

  void add_constant(llvm::StringRef text) {
    require(llvm::none_of(text, [](char c) { return c == '\0'; }), "the text holds a NUL");
    if (site_.parts.empty() || site_.parts.back().kind != Part::Kind::constant) site_.parts.emplace_back();
    site_.parts.back().text += text;
  }

  void add_parts(const Expr* operand) {
    operand = bare(operand);
    if (const auto* conversion = dyn_cast<CXXFunctionalCastExpr>(operand);
        conversion && isa<CXXConstructExpr>(bare(conversion->getSubExpr()))) {
      const auto* made = cast<CXXConstructExpr>(bare(conversion->getSubExpr()));
      if (copies_text(*made) && !isa<CXXMemberCallExpr>(bare(made->getArg(0)))) return add_parts(made);
    }
    if (const auto* made = dyn_cast<CXXConstructExpr>(operand); made && copies_text(*made)) {
      return add_parts(made->getArg(0));
    }
    if (const auto* sum = dyn_cast<CXXOperatorCallExpr>(operand); sum && sum->getOperator() == OO_Plus) {
      require(sum->getDirectCallee() && sum->getDirectCallee()->isInStdNamespace(), "the + is not std::string's");
      add_parts(sum->getArg(0));
      return add_parts(sum->getArg(1));
    }
    if (isa<StringLiteral, CharacterLiteral>(operand)) {
      const auto* literal = dyn_cast<StringLiteral>(operand);
      require(operand->getBeginLoc().isFileID() &&
                  (!literal || std::all_of(literal->tokloc_begin(), literal->tokloc_end(),
                                           [](SourceLocation token) { return token.isFileID(); })),
              "part of it is written in a macro");
      if (literal) return add_constant(literal->getBytes());
      return add_constant(std::string(1, static_cast<char>(cast<CharacterLiteral>(operand)->getValue())));
    }
    require(is_string(operand->getType()) || is_c_string(operand->getType()), "an operand is not a string");
    const auto* call = dyn_cast<CallExpr>(operand);
    const bool number = call && library_name(call->getCalleeDecl()) == "to_string";
    const SourceManager& sources = context_.getSourceManager();
    const Span span = span_of(operand->getSourceRange());
    const llvm::StringRef file = sources.getBufferData(sources.getFileID(sources.getFileLoc(operand->getBeginLoc())));
    site_.parts.push_back({number ? Part::Kind::number : Part::Kind::text, file.slice(span.begin, span.end).str()});
  }

  static bool copies_text(const CXXConstructExpr& made) {
    const auto given = llvm::count_if(made.arguments(), [](const Expr* each) { return !isa<CXXDefaultArgExpr>(each); });
    return is_string(made.getType()) && given == 1 &&
           (is_string(made.getArg(0)->getType()) || is_c_string(made.getArg(0)->getType()));
  }

  /// The stream stops being a pipe, so all that is done with it must be in view.
  void find_closers(const CallExpr& open) {
    constexpr const char* escapes = "the pipe is used for more than reading it and closing it here";
    const Stmt* user = user_of(&open);
    if (const auto* owner = dyn_cast_or_null<CXXConstructExpr>(user); owner && owner->getNumArgs() == 2) {
      const Expr* deleter = bare(owner->getArg(1));
      if (const auto* address = dyn_cast<UnaryOperator>(deleter)) deleter = bare(address->getSubExpr());
      const auto* name = dyn_cast<DeclRefExpr>(deleter);
      const auto hands_over = [](const Stmt* each) {
        const auto* member = dyn_cast<MemberExpr>(each);
        return member &&
               llvm::is_contained({"release", "reset"}, llvm::StringRef(member->getMemberDecl()->getNameAsString()));
      };
      require(name && library_name(name->getDecl()) == "pclose" && llvm::none_of(all_, hands_over) &&
                  owner->getConstructor()->getParent()->isInStdNamespace(),
              escapes);
      return site_.closers.push_back(span_of(name->getSourceRange()));
    }
    const auto* declaration = dyn_cast_or_null<DeclStmt>(user);
    require(declaration && declaration->isSingleDecl(), escapes);
    for (const Stmt* use : uses_of(declaration->getSingleDecl())) {
      const Stmt* reader = user_of(use);
      if (const auto* call = dyn_cast_or_null<CallExpr>(reader)) {
        const llvm::StringRef name = library_name(call->getCalleeDecl());
        require(llvm::is_contained({"pclose", "fgets", "fread", "fgetc", "getc", "getline", "fscanf", "feof", "ferror"},
                                   name),
                escapes);
        if (name == "pclose") site_.closers.push_back(span_of(call->getCallee()->getSourceRange()));
        continue;
      }
      const auto* unary = dyn_cast_or_null<UnaryOperator>(reader);
      const auto* binary = dyn_cast_or_null<BinaryOperator>(reader);
      require(isa_and_nonnull<IfStmt>(reader) || (unary && unary->getOpcode() == UO_LNot) ||
                  (binary && (binary->isEqualityOp() || binary->isLogicalOp())),
              escapes);
    }
  }

  ASTContext& context_;
  ParentMap parents_;
  SourceRange function_;
  std::vector<const Stmt*> all_;
  CallSite site_;
};

struct Query {
  const std::string& file;
  const std::vector<std::size_t>& offsets;
  Sites sites;
};

class FindCalls : public ASTConsumer, DynamicRecursiveASTVisitor {
 public:
  FindCalls(Query& query, CompilerInstance& compiler)
      : query_(query), compiler_(compiler), file_(compiler.getFileManager().getOptionalFileRef(query.file)) {}

  bool shouldSkipFunctionBody(Decl* decl) override { return !in_file(decl->getLocation()); }

  void HandleTranslationUnit(ASTContext& context) override {
    if (compiler_.getDiagnostics().hasErrorOccurred()) return;
    for (Decl* decl : context.getTranslationUnitDecl()->decls()) {
      if (in_file(decl->getLocation())) TraverseDecl(decl);
    }
  }

 private:
  bool VisitFunctionDecl(FunctionDecl* function) override {
    if (function->doesThisDeclarationHaveABody()) read(function->getBody(), function->getSourceRange());
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr* lambda) override {
    read(lambda->getBody(), lambda->getSourceRange());
    return true;
  }

  bool in_file(SourceLocation location) const {
    const SourceManager& sources = compiler_.getSourceManager();
    return sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(location))) == file_;
  }

  /// The outermost body comes first, and holds every use of a local.
  void read(Stmt* body, SourceRange function) {
    if (!body || !in_file(body->getBeginLoc())) return;
    const auto offset_of = [&](SourceLocation location) {
      return compiler_.getSourceManager().getDecomposedExpansionLoc(location).second;
    };
    for (const auto& [offset, site] : llvm::zip(query_.offsets, query_.sites)) {
      if (offset < offset_of(body->getBeginLoc()) || offset > offset_of(body->getEndLoc())) continue;
      if (!seen_.insert(offset).second) continue;
      try {
        site = BodyReader(compiler_.getASTContext(), body, function).read(offset);
      } catch (const NotMechanical& refusal) {
        site = refusal;
      }
    }
  }

  Query& query_;
  CompilerInstance& compiler_;
  OptionalFileEntryRef file_;
  std::set<std::size_t> seen_;
};

class FindCallsAction : public ASTFrontendAction {
 public:
  explicit FindCallsAction(Query& query) : query_(query) {}

 private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, llvm::StringRef /*file*/) override {
    return std::make_unique<FindCalls>(query_, compiler);
  }

  Query& query_;
};

}  // namespace

Sites read_call_sites(const project::Project& project, const project::Unit& unit, const std::string& file,
                      const std::vector<std::size_t>& offsets) {
  const auto all_refused = [&](const std::string& why) { return Sites(offsets.size(), NotMechanical(why)); };
  if (!unit.is_cxx) return all_refused("only C++ is rewritten");
  CompilerInput input{.file = project.root / unit.file, .flags = unit.flags};
  llvm::append_range(input.flags, unit.include_flags);
  Query query{file, offsets, all_refused("the call is not in the body of a function")};
  TextDiagnosticBuffer errors;
  FindCallsAction action(query);
  make_compiler(project, input, errors).ExecuteAction(action);
  if (errors.err_begin() == errors.err_end()) return query.sites;
  return all_refused("the file does not compile here: " + errors.err_begin()->second);
}

}  // namespace weir::frontend
