#include "analyzer/frontend/parse.hpp"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/Sema.h>

#include "analyzer/frontend/compiler.hpp"
#include "analyzer/frontend/lowering.hpp"
#include "analyzer/frontend/stand_ins.hpp"
#include "analyzer/frontend/visibility.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

constexpr std::size_t max_listed_errors = 5;
constexpr int max_stand_in_rounds = 3;

/// One parse of a unit.
struct Attempt {
  const project::Project& project;
  const HeaderIndex* shared = nullptr;
  StandIns& stand_ins;
  /// Whether another attempt may follow, so that a unit with new undeclared names need not be lowered.
  bool may_retry = true;

  ir::Unit unit;
  std::vector<std::string> missing, consulted;
  std::vector<Undeclared> undeclared;
  std::optional<FileNames> files;
  Visibility* visibility = nullptr;
  bool changed_meaning = false;
  bool found_stand_ins = false;
};

class CollectErrors : public DiagnosticConsumer {
 public:
  explicit CollectErrors(Attempt& attempt) : attempt_(attempt) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (!attempt_.files) return;
    const SourceLocation location = diagnostic.getLocation();
    // Notes on the candidates of a failed call name whatever happens to be declared.
    if (attempt_.visibility && (level >= DiagnosticsEngine::Error || is_clash(diagnostic.getID()))) {
      attempt_.visibility->use(location);
    }
    if (level < DiagnosticsEngine::Error) return;
    if (attempt_.unit.error_count++ < max_listed_errors) {
      llvm::SmallString<128> message;
      diagnostic.FormatDiagnostic(message);
      attempt_.unit.errors.push_back({attempt_.files->position(location), ir::intern(message)});
    }
    if (attempt_.files->is_own(location)) note_undeclared(diagnostic);
  }

 private:
  static bool is_clash(unsigned id) {
    return id == diag::note_previous_definition || id == diag::note_previous_declaration ||
           id == diag::note_ambiguous_candidate || id == diag::note_previous_use || id == diag::note_declared_at;
  }

  void note_undeclared(const Diagnostic& diagnostic) {
    Undeclared found;
    switch (diagnostic.getID()) {
      case diag::err_unknown_typename:
      case diag::err_expected_class_name:
      case diag::err_typename_nested_not_found:
      case diag::err_expected_type:
        found.is_type = true;
        break;
      case diag::err_undeclared_var_use:
      case diag::err_no_template:
      case diag::err_no_member:
      case diag::err_no_member_template:
      case diag::err_expected_namespace_name:
      case diag::ext_implicit_function_decl_c99:
      case diag::ext_implicit_lib_function_decl_c99:
        break;
      default:
        return;
    }
    for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
      if (diagnostic.getArgKind(i) == DiagnosticsEngine::ak_qualtype && !found.is_type) return;
      if (diagnostic.getArgKind(i) != DiagnosticsEngine::ak_declcontext) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how a diagnostic holds its arguments.
      const auto* scope = reinterpret_cast<const DeclContext*>(diagnostic.getRawArg(i));
      if (!scope->isFileContext()) return;
      if (const auto* space = dyn_cast<NamespaceDecl>(scope)) found.scope = space->getQualifiedNameAsString();
    }
    const SourceManager& sources = diagnostic.getSourceManager();
    llvm::SmallString<32> buffer;
    found.name = Lexer::getSpelling(sources.getSpellingLoc(diagnostic.getLocation()), buffer, sources, {});
    if (isValidAsciiIdentifier(found.name)) attempt_.undeclared.push_back(std::move(found));
  }

  Attempt& attempt_;
};

class AbsorbMissingHeaders : public PPCallbacks {
 public:
  explicit AbsorbMissingHeaders(Attempt& attempt) : attempt_(attempt) {}

  bool FileNotFound(llvm::StringRef name) override {
    if (!llvm::is_contained(attempt_.missing, name)) attempt_.missing.push_back(name.str());
    return true;
  }

 private:
  Attempt& attempt_;
};

class LowerUnit : public ASTConsumer {
 public:
  LowerUnit(Attempt& attempt, CompilerInstance& compiler) : attempt_(attempt), compiler_(compiler) {}

  bool shouldSkipFunctionBody(Decl* decl) override { return !attempt_.files->is_own(decl->getLocation()); }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::append_range(top_level_, group);
    return true;
  }

  void HandleInterestingDecl(DeclGroupRef /*from_shared_header*/) override {}

  void HandleTranslationUnit(ASTContext& /*context*/) override {
    Visibility* visibility = attempt_.visibility;
    const bool has_errors = attempt_.unit.error_count > 0;
    // Errors that no missing header explains may come from the shared one.
    attempt_.changed_meaning =
        visibility && (visibility->changed_meaning() || (has_errors && attempt_.missing.empty()));
    if (attempt_.changed_meaning) return;
    if (has_errors && attempt_.may_retry) {
      attempt_.found_stand_ins = attempt_.stand_ins.extend(attempt_.undeclared, compiler_.getSema(), *attempt_.files);
      if (attempt_.found_stand_ins) return;
    }
    compiler_.getDiagnostics().setSuppressAllDiagnostics(true);
    UnitLowering lowering(*attempt_.files, compiler_.getSema(), attempt_.unit);
    for (const Decl* decl : top_level_) lowering.add(decl);
    lowering.lower_all();
    if (!visibility) return;
    for (const FunctionDecl* function : lowering.library_calls) visibility->use(*function);
    attempt_.changed_meaning = visibility->changed_meaning();
  }

 private:
  Attempt& attempt_;
  CompilerInstance& compiler_;
  std::vector<const Decl*> top_level_;
};

class LowerAction : public ASTFrontendAction {
 public:
  explicit LowerAction(Attempt& attempt) : attempt_(attempt) {}

 private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, llvm::StringRef /*file*/) override {
    FileNames& files = attempt_.files.emplace(attempt_.project, compiler.getSourceManager());
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<AbsorbMissingHeaders>(attempt_));
    if (attempt_.shared) {
      auto visibility = std::make_unique<Visibility>(*attempt_.shared, preprocessor, files);
      attempt_.visibility = visibility.get();
      preprocessor.addPPCallbacks(std::move(visibility));
    }
    return std::make_unique<LowerUnit>(attempt_, compiler);
  }

  Attempt& attempt_;
};

void run(Attempt& attempt, const project::Unit& unit) {
  CompilerInput input{.file = attempt.project.root / unit.file, .flags = unit.flags};
  if (attempt.shared) {
    input.precompiled_header = attempt.shared->path;
    input.buffers[shared_header_source] = attempt.shared->source;
  }
  if (!attempt.stand_ins.empty()) {
    const std::string header = virtual_folder.str() + "stand_ins.h";
    input.buffers[header] = attempt.stand_ins.header();
    input.flags.insert(input.flags.end(), {"-include", header});
    if (attempt.stand_ins.needs_newest_standard() && !attempt.shared) input.flags.emplace_back("-std=gnu++23");
  }
  llvm::append_range(input.flags, unit.include_flags);
  CollectErrors errors(attempt);
  CompilerInstance& compiler = make_compiler(attempt.project, input, errors);
  LowerAction action(attempt);
  compiler.ExecuteAction(action);
  if (!attempt.files) throw std::runtime_error("Clang could not open it");
  attempt.consulted = files_consulted(compiler, attempt.missing);
}

}  // namespace

ParsedUnit parse_unit(const project::Project& project, const project::Unit& unit, const HeaderIndex* shared) {
  StandIns stand_ins(unit.is_cxx);
  std::vector<ir::Problem> first_errors;
  for (int round = 0;; ++round) {
    Attempt attempt{project, shared, stand_ins, round < max_stand_in_rounds};
    run(attempt, unit);
    if (attempt.changed_meaning || (shared && stand_ins.needs_newest_standard()))
      return parse_unit(project, unit, nullptr);
    if (round == 0) first_errors = attempt.unit.errors;
    if (attempt.found_stand_ins) continue;

    ir::Unit& lowered = attempt.unit;
    lowered.file = ir::intern(unit.file);
    for (const std::string& header : attempt.missing) lowered.missing_headers.push_back(ir::intern(header));
    for (const std::string& name : stand_ins.names()) lowered.stand_ins.push_back(ir::intern(name));
    // The first errors name the cause; later ones are about the stand-ins.
    if (!lowered.stand_ins.empty()) lowered.errors = first_errors;
    return {std::move(lowered), std::move(attempt.consulted), shared != nullptr};
  }
}

}  // namespace weir::frontend
