#include "analyzer/frontend/parse.hpp"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/frontend/compiler.hpp"
#include "analyzer/frontend/lowering.hpp"
#include "analyzer/frontend/stand_ins.hpp"
#include "analyzer/frontend/visibility.hpp"
#include "analyzer/frontend/windows_branches.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

constexpr std::size_t max_listed_errors = 5;
constexpr int max_stand_in_rounds = 4;

/// One parse of a unit.
struct Attempt {
  const project::Project& project;
  const project::Unit& input;
  const HeaderIndex* shared = nullptr;
  StandIns& stand_ins;
  const std::set<ir::Name>& borrowed_files;
  /// Whether another attempt may follow, so that a unit with new undeclared names need not be lowered.
  bool may_retry = true;

  ir::Unit unit;
  Shortfall shortfall;
  std::vector<std::string> consulted;
  std::vector<std::uint64_t> borrowed;
  /// What an `#if` left out of the files that this unit lowers, and whether any of it matters on Windows.
  std::vector<ir::Position> left_out;
  bool has_windows_code = false;
  std::optional<FileNames> files;
  Visibility* visibility = nullptr;
  /// The shared header could have caused the first error.
  bool suspect_error = false;
  bool changed_meaning = false;
  bool found_stand_ins = false;
};

class CollectErrors : public DiagnosticConsumer {
 public:
  explicit CollectErrors(Attempt& attempt) : attempt_(attempt) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    if (!attempt_.files) return;
    const SourceLocation location = diagnostic.getLocation();
    const unsigned id = diagnostic.getID();
    if (level >= DiagnosticsEngine::Error) ambiguous_ = is_ambiguity(id);
    // Notes on the candidates of a call that fits none name whatever happens to be declared.
    if (attempt_.visibility && (level >= DiagnosticsEngine::Error || ambiguous_ || is_clash(id))) {
      attempt_.visibility->use(location);
    }
    if (level < DiagnosticsEngine::Error) return;
    if (attempt_.shared && attempt_.unit.error_count == 0) attempt_.suspect_error = may_blame_shared_header(diagnostic);
    if (attempt_.unit.error_count++ < max_listed_errors) {
      llvm::SmallString<128> message;
      diagnostic.FormatDiagnostic(message);
      attempt_.unit.errors.push_back({attempt_.files->position(location), ir::intern(message)});
    }
    if (!attempt_.files->is_own(location)) return;
    note_undeclared(diagnostic);
    note_undefined(diagnostic);
    const std::string word = word_at(diagnostic);
    if (llvm::is_contained({"reinterpret_cast", "const_cast", "dynamic_cast"}, word))
      attempt_.shortfall.casts.push_back(location);
    attempt_.shortfall.coroutine_support |= llvm::is_contained({"co_await", "co_return", "co_yield"}, word) ||
                                            id == diag::err_implied_std_coroutine_traits_promise_type_not_found;
  }

 private:
  static bool is_clash(unsigned id) {
    return id == diag::note_previous_definition || id == diag::note_previous_declaration ||
           id == diag::note_ambiguous_candidate || id == diag::note_previous_use || id == diag::note_declared_at;
  }

  static bool is_ambiguity(unsigned id) {
    return llvm::is_contained<unsigned>({diag::err_ovl_ambiguous_call, diag::err_ovl_ambiguous_oper_unary,
                                         diag::err_ovl_ambiguous_oper_binary, diag::err_addr_ovl_ambiguous},
                                        id);
  }

  static bool lacks_type(unsigned id) {
    return llvm::is_contained<unsigned>({diag::err_unknown_typename, diag::err_expected_class_name,
                                         diag::err_typename_nested_not_found, diag::err_expected_type},
                                        id);
  }

  static bool lacks_name(unsigned id) {
    return llvm::is_contained<unsigned>(
        {diag::err_undeclared_var_use, diag::err_no_template, diag::err_no_member, diag::err_no_member_template,
         diag::err_expected_namespace_name, diag::ext_implicit_function_decl_c99,
         diag::ext_implicit_lib_function_decl_c99},
        id);
  }

  static std::string word_at(const Diagnostic& diagnostic) {
    const SourceManager& sources = diagnostic.getSourceManager();
    llvm::SmallString<32> buffer;
    return Lexer::getSpelling(sources.getSpellingLoc(diagnostic.getLocation()), buffer, sources, {}).str();
  }

  /// It cannot be blamed for own code's syntax, nor for the lack of a name that none of its files mentions.
  bool may_blame_shared_header(const Diagnostic& diagnostic) const {
    const unsigned id = diagnostic.getID();
    if (!attempt_.files->is_own(diagnostic.getLocation())) return true;
    if (lacks_type(id) || lacks_name(id)) {
      const std::uint32_t name = identifier_hash(word_at(diagnostic));
      return llvm::binary_search(attempt_.shared->identifiers, name) ||
             llvm::binary_search(attempt_.shared->inactive_words, name);
    }
    return (id < diag::DIAG_START_PARSE || id >= diag::DIAG_START_AST) && id != diag::err_expected &&
           id != diag::err_expected_after;
  }

  /// The `a::b` of `a::b::name`, as it is written.
  static std::string qualifier_at(const Diagnostic& diagnostic) {
    const SourceManager& sources = diagnostic.getSourceManager();
    const auto [file, offset] = sources.getDecomposedSpellingLoc(diagnostic.getLocation());
    const llvm::StringRef before = sources.getBufferData(file).take_front(offset);
    const auto is_part = [](char c) { return c == ':' || isAsciiIdentifierContinue(c); };
    const std::size_t length = llvm::find_if_not(llvm::reverse(before), is_part) - before.rbegin();
    return before.take_back(length).trim(':').str();
  }

  void note_undefined(const Diagnostic& diagnostic) {
    const bool lacks_definition = llvm::is_contained<unsigned>(
        {diag::err_incomplete_member_access, diag::err_typecheck_incomplete_tag,
         diag::err_typecheck_decl_incomplete_type, diag::err_incomplete_base_class,
         diag::err_incomplete_nested_name_spec, diag::err_field_incomplete_or_sizeless,
         diag::err_call_incomplete_return, diag::err_call_function_incomplete_return,
         diag::err_func_def_incomplete_result, diag::err_new_incomplete_or_sizeless_type,
         diag::err_invalid_incomplete_type_use, diag::err_array_incomplete_or_sizeless_type},
        diagnostic.getID());
    for (unsigned i = 0; lacks_definition && i < diagnostic.getNumArgs(); ++i) {
      if (diagnostic.getArgKind(i) != DiagnosticsEngine::ak_qualtype) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how a diagnostic holds its arguments.
      const void* type = reinterpret_cast<void*>(diagnostic.getRawArg(i));
      const auto* record = QualType::getFromOpaquePtr(type)->getAsRecordDecl();
      if (record && record->getIdentifier() && !isa<ClassTemplateSpecializationDecl>(record) &&
          attempt_.files->is_own(record->getLocation())) {
        attempt_.shortfall.definitions.push_back(record);
      }
    }
  }

  void note_undeclared(const Diagnostic& diagnostic) {
    // Clang declares the C library's functions itself, with their real types.
    if (diagnostic.getID() == diag::ext_implicit_lib_function_decl_c99) return;
    Undeclared found{.is_type = lacks_type(diagnostic.getID())};
    if (!found.is_type && !lacks_name(diagnostic.getID())) return;
    for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i) {
      if (diagnostic.getArgKind(i) == DiagnosticsEngine::ak_qualtype && !found.is_type) return;
      if (diagnostic.getArgKind(i) != DiagnosticsEngine::ak_declcontext) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how a diagnostic holds its arguments.
      const auto* scope = reinterpret_cast<const DeclContext*>(diagnostic.getRawArg(i));
      if (!scope->isFileContext()) return;
      if (const auto* space = dyn_cast<NamespaceDecl>(scope)) found.scope = space->getQualifiedNameAsString();
    }
    if (diagnostic.getID() == diag::err_expected_class_name) found.scope = qualifier_at(diagnostic);
    found.name = word_at(diagnostic);
    if (isValidAsciiIdentifier(found.name)) attempt_.shortfall.names.push_back(std::move(found));
  }

  Attempt& attempt_;
  /// The notes that come now belong to a call that fits several functions.
  bool ambiguous_ = false;
};

class WatchDirectives : public PPCallbacks {
 public:
  WatchDirectives(Attempt& attempt, const SourceManager& sources) : sources_(sources), attempt_(attempt) {}

  bool FileNotFound(llvm::StringRef name) override {
    if (!llvm::is_contained(attempt_.shortfall.headers, name)) attempt_.shortfall.headers.push_back(name.str());
    return true;
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*end*/) override {
    if (!attempt_.files->is_own(range.getBegin())) return;
    attempt_.shortfall.inactive.emplace(range.getBegin(), range.getEnd());
    if (attempt_.borrowed_files.contains(attempt_.files->file_of(range.getBegin()))) return;
    attempt_.left_out.push_back(attempt_.files->position(range));
    const auto [file, offset] = sources_.getDecomposedLoc(range.getBegin());
    const llvm::StringRef text = sources_.getBufferData(file);
    attempt_.has_windows_code |=
        may_matter_on_windows(text.slice(offset, sources_.getFileOffset(range.getEnd())), text);
  }

 private:
  const SourceManager& sources_;
  Attempt& attempt_;
};

class WatchLookups : public ExternalSemaSource {
 public:
  explicit WatchLookups(Attempt& attempt) : attempt_(attempt) {}

  bool LookupUnqualified(LookupResult& lookup, Scope* /*scope*/) override {
    if (!attempt_.shortfall.headers.empty() && lookup.getLookupKind() == Sema::LookupOrdinaryName &&
        !lookup.isForRedeclaration() && attempt_.files->is_own(lookup.getNameLoc())) {
      attempt_.shortfall.not_found.insert(lookup.getNameLoc());
    }
    return false;
  }

 private:
  Attempt& attempt_;
};

class LowerUnit : public SemaConsumer {
 public:
  LowerUnit(Attempt& attempt, CompilerInstance& compiler) : attempt_(attempt), compiler_(compiler) {}

  void InitializeSema(Sema& sema) override {
    if (lacks_header(attempt_.input)) sema.addExternalSource(llvm::makeIntrusiveRefCnt<WatchLookups>(attempt_));
  }

  bool shouldSkipFunctionBody(Decl* decl) override {
    if (!attempt_.files->is_own(decl->getLocation())) return true;
    // Each unit has its own instances of a template, and so needs its body.
    const auto* function = dyn_cast<FunctionDecl>(decl);
    if (function && function->isInvalidDecl() && function->isOutOfLine()) rejected_.push_back(function);
    if (!function || function->isTemplated() || function->getParentFunctionOrMethod() ||
        !attempt_.borrowed_files.contains(attempt_.files->file_of(decl->getLocation()))) {
      return false;
    }
    // Clang would take a skipped one for the key function, and so define the class's implicit members nowhere.
    if (const auto* method = dyn_cast<CXXMethodDecl>(function); method && method->isVirtual()) return false;
    borrowed_.push_back(function);
    return true;
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::append_range(top_level_, group);
    return true;
  }

  void HandleInterestingDecl(DeclGroupRef /*from_shared_header*/) override {}

  void HandleTranslationUnit(ASTContext& /*context*/) override {
    Visibility* visibility = attempt_.visibility;
    const bool lacks_headers = !attempt_.shortfall.headers.empty();
    // An error that no missing header or stand-in explains may come from the shared header.
    const bool suspect = attempt_.suspect_error && !lacks_headers && attempt_.stand_ins.empty();
    attempt_.changed_meaning = visibility && (visibility->changed_meaning() || suspect);
    if (attempt_.changed_meaning) return;
    if ((attempt_.unit.error_count > 0 || lacks_headers) && attempt_.may_retry) {
      const auto assumed = [&] { return AssumedHeaders(attempt_.project).of(attempt_.input); };
      attempt_.found_stand_ins =
          extend(attempt_.stand_ins, attempt_.shortfall, assumed, compiler_.getSema(), *attempt_.files);
      if (attempt_.found_stand_ins) return;
    }
    compiler_.getDiagnostics().setSuppressAllDiagnostics(true);
    UnitLowering lowering(*attempt_.files, compiler_.getSema(), attempt_.unit);
    for (const FunctionDecl* function : rejected_) {
      if (lowering.describe.absent_class_of(function)) lowering.add_classless(function);
    }
    for (const Decl* decl : top_level_) lowering.add(decl);
    lowering.lower_all();
    for (const FunctionDecl* function : borrowed_) {
      attempt_.borrowed.push_back(
          identity_of(lowering.describe.symbol(function), attempt_.files->file_of(function->getLocation())));
    }
    if (!visibility) return;
    for (const FunctionDecl* function : lowering.library_calls) visibility->use(*function);
    attempt_.changed_meaning = visibility->changed_meaning();
  }

 private:
  Attempt& attempt_;
  CompilerInstance& compiler_;
  std::vector<const Decl*> top_level_;
  std::vector<const FunctionDecl*> borrowed_, rejected_;
};

class LowerAction : public ASTFrontendAction {
 public:
  explicit LowerAction(Attempt& attempt) : attempt_(attempt) {}

 private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, llvm::StringRef /*file*/) override {
    FileNames& files = attempt_.files.emplace(attempt_.project, compiler.getSourceManager());
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<WatchDirectives>(attempt_, compiler.getSourceManager()));
    if (attempt_.shared) {
      auto visibility = std::make_unique<Visibility>(*attempt_.shared, preprocessor, files);
      attempt_.visibility = visibility.get();
      preprocessor.addPPCallbacks(std::move(visibility));
    }
    return std::make_unique<LowerUnit>(attempt_, compiler);
  }

  Attempt& attempt_;
};

void run(Attempt& attempt) {
  const project::Unit& unit = attempt.input;
  CompilerInput input{
      .file = attempt.project.root / unit.file, .flags = unit.flags, .buffers = attempt.stand_ins.edited_files};
  if (attempt.shared) {
    input.precompiled_header = attempt.shared->path;
    input.buffers[shared_header_source] = attempt.shared->source;
  }
  if (!attempt.stand_ins.empty()) {
    const std::string header = virtual_folder.str() + "stand_ins.h";
    input.buffers[header] = header_for(attempt.stand_ins);
    input.flags.insert(input.flags.end(), {"-include", header});
    if (attempt.stand_ins.needs_newest_standard && !attempt.shared) input.flags.emplace_back("-std=gnu++23");
  }
  llvm::append_range(input.flags, unit.include_flags);
  CollectErrors errors(attempt);
  CompilerInstance& compiler = make_compiler(attempt.project, input, errors);
  LowerAction action(attempt);
  compiler.ExecuteAction(action);
  if (!attempt.files) throw std::runtime_error("Clang could not open it");
  attempt.consulted = files_consulted(compiler, attempt.shortfall.headers);
}

struct Parsed {
  ParsedUnit result;
  /// Empty unless some of it matters on Windows.
  std::vector<ir::Position> left_out;
};

/// Parses the unit again until no stand-in would help.
Parsed parse(const project::Project& project, const project::Unit& unit, const HeaderIndex* shared,
             const StandIns& given) {
  StandIns stand_ins = given;
  if (lacks_header(unit)) stand_ins.headers = AssumedHeaders(project).of(unit);
  std::set<ir::Name> borrowed_files;
  for (const std::string& file : unit.borrowed_files) borrowed_files.insert(ir::intern(file));
  std::vector<ir::Problem> first_errors;
  for (int round = 0;; ++round) {
    Attempt attempt{project, unit, shared, stand_ins, borrowed_files, round < max_stand_in_rounds};
    run(attempt);
    if (attempt.changed_meaning || (shared && stand_ins.needs_newest_standard))
      return parse(project, unit, nullptr, given);
    if (round == 0) first_errors = attempt.unit.errors;
    if (attempt.found_stand_ins) continue;

    ir::Unit& lowered = attempt.unit;
    lowered.file = ir::intern(unit.file);
    for (const std::string& header : attempt.shortfall.headers) lowered.missing_headers.push_back(ir::intern(header));
    for (const std::string& name : names_in(stand_ins)) lowered.stand_ins.push_back(ir::intern(name));
    // The first errors name the cause; later ones are about the stand-ins.
    if (!lowered.stand_ins.empty()) lowered.errors = first_errors;
    if (!attempt.has_windows_code) attempt.left_out.clear();
    return {{std::move(lowered), std::move(attempt.consulted), shared != nullptr, std::move(attempt.borrowed)},
            std::move(attempt.left_out)};
  }
}

}  // namespace

std::uint64_t identity_of(ir::Symbol symbol, ir::Name file) { return symbol ^ llvm::xxh3_64bits(ir::text_of(file)); }

ParsedUnit parse_unit(const project::Project& project, const project::Unit& unit, const HeaderIndex* shared) {
  auto [result, left_out] = parse(project, unit, shared, {.is_cxx = unit.is_cxx});
  if (left_out.empty()) return std::move(result);
  const StandIns edits = as_for_windows(project, unit);
  ParsedUnit windows = parse(project, unit, shared, edits).result;
  add_windows_bodies(project, edits, result.unit, left_out, std::move(windows.unit));
  llvm::append_range(result.files_consulted, windows.files_consulted);
  result.used_shared_header |= windows.used_shared_header;
  return std::move(result);
}

}  // namespace weir::frontend
