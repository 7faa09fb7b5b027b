#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/frontend/compiler.hpp"
#include "analyzer/frontend/parse.hpp"
#include "analyzer/frontend/visibility.hpp"
#include "analyzer/project/directives.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

constexpr std::pair<const char*, const char*> warm_up[] = {
#include "warm_up.inc"
};

struct Attempt {
  HeaderIndex index;
  std::vector<std::string> missing;
  /// The plan's headers that were being read when an error came.
  std::set<std::size_t> broken;
  std::size_t headers_begun = 0;
};

class BlameHeaders : public DiagnosticConsumer {
 public:
  explicit BlameHeaders(Attempt& attempt) : attempt_(attempt) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& /*diagnostic*/) override {
    if (level >= DiagnosticsEngine::Error) attempt_.broken.insert(attempt_.headers_begun - 1);
  }

 private:
  Attempt& attempt_;
};

class RecordIncludes : public PPCallbacks {
 public:
  RecordIncludes(Attempt& attempt, const SourceManager& sources) : attempt_(attempt), sources_(sources) {}

  bool FileNotFound(llvm::StringRef name) override {
    attempt_.missing.push_back(name.str());
    return false;
  }

  void InclusionDirective(SourceLocation hash, const Token& /*directive*/, llvm::StringRef /*name*/, bool /*angled*/,
                          CharSourceRange /*range*/, OptionalFileEntryRef file, llvm::StringRef /*folder*/,
                          llvm::StringRef /*relative*/, const Module* /*module*/, bool /*imported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    attempt_.headers_begun += sources_.isInMainFile(hash);
    const OptionalFileEntryRef includer = sources_.getFileEntryRefForID(sources_.getFileID(hash));
    if (!file || !includer) return;
    const std::uint32_t from = index_of(*includer), to = index_of(*file);
    attempt_.index.files[from].includes.push_back(to);
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*end*/) override {
    llvm::StringRef text = Lexer::getSourceText(CharSourceRange::getCharRange(range), sources_, no_language_);
    while (!(text = text.drop_until(project::is_word)).empty()) {
      const llvm::StringRef word = text.take_while(project::is_word);
      if (words_.insert(identifier_hash(word)).second) attempt_.index.inactive_words.push_back(identifier_hash(word));
      text = text.drop_front(word.size());
    }
  }

 private:
  std::uint32_t index_of(FileEntryRef file) {
    const auto [entry, added] = indexes_.try_emplace(file.getUniqueID(), indexes_.size());
    if (added) attempt_.index.files.push_back({file.getUniqueID().getDevice(), file.getUniqueID().getFile()});
    return entry->second;
  }

  Attempt& attempt_;
  const SourceManager& sources_;
  llvm::DenseMap<llvm::sys::fs::UniqueID, std::uint32_t> indexes_;
  const LangOptions no_language_;
  llvm::DenseSet<std::uint64_t> words_;
};

class PrecompileAction : public GeneratePCHAction {
 public:
  explicit PrecompileAction(Attempt& attempt) : attempt_(attempt) {}

 private:
  bool BeginSourceFileAction(CompilerInstance& compiler) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<RecordIncludes>(attempt_, compiler.getSourceManager()));
    return GeneratePCHAction::BeginSourceFileAction(compiler);
  }

  void EndSourceFileAction() override {
    const Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    for (const auto& [name, identifier] : preprocessor.getIdentifierTable()) {
      const MacroInfo* macro = preprocessor.getMacroInfo(identifier);
      const bool only_a_flag = macro && !macro->isUsed() &&
                               preprocessor.getSourceManager().isWrittenInCommandLineFile(macro->getDefinitionLoc());
      if (!only_a_flag) attempt_.index.identifiers.push_back(identifier_hash(name));
    }
    llvm::sort(attempt_.index.identifiers);
    llvm::sort(attempt_.index.inactive_words);
    GeneratePCHAction::EndSourceFileAction();
  }

  Attempt& attempt_;
};

}  // namespace

std::optional<HeaderIndex> precompile(const project::Project& project, const HeaderPlan& plan,
                                      const std::string& path) {
  constexpr int max_attempts = 3;
  std::vector<project::LibraryInclude> headers = plan.headers;
  bool warms_up = plan.is_cxx;
  Stamps stamps(project.root);
  std::vector<Dependency> dependencies;
  for (int round = 0; round < max_attempts && !headers.empty(); ++round) {
    CompilerInput input{.file = shared_header_source, .flags = plan.flags};
    llvm::append_range(input.flags, plan.include_flags);
    for (const auto& [header, defines] : headers) {
      input.buffers[input.file].append(defines).append("\n#include ").append(header).append("\n");
    }

    if (warms_up) input.buffers[input.file] += warm_up[0].second;

    Attempt attempt;
    BlameHeaders diagnostics(attempt);
    CompilerInstance& compiler = make_compiler(project, input, diagnostics);
    compiler.getFrontendOpts().OutputFile = path;
    compiler.getFrontendOpts().ProgramAction = clang::frontend::GeneratePCH;
    compiler.getLangOpts().PCHInstantiateTemplates = true;
    PrecompileAction action(attempt);
    compiler.ExecuteAction(action);
    for (const std::string& file : files_consulted(compiler, attempt.missing)) dependencies.push_back(stamps.of(file));

    if (attempt.broken.empty()) {
      const auto written = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
      if (!written) break;
      attempt.index.checksum = llvm::xxh3_64bits((*written)->getBuffer());
      attempt.index.source = input.buffers[input.file];
      attempt.index.dependencies = std::move(dependencies);
      return std::move(attempt.index);
    }
    // An error after the last header has begun may be the warm-up's, as with an old version of a library.
    if (warms_up && attempt.broken.erase(headers.size() - 1)) warms_up = false;
    for (const std::size_t broken : llvm::reverse(attempt.broken)) {
      if (broken >= headers.size()) return std::nullopt;
      headers.erase(headers.begin() + broken);
    }
  }
  return std::nullopt;
}

}  // namespace weir::frontend
