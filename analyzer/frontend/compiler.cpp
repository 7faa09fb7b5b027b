#include "analyzer/frontend/compiler.hpp"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace weir::frontend {
namespace {

/// Opening a FIFO blocks and a device may never end, so to Clang they do not exist. Nor does a file past the limit.
class RegularFilesOnly : public llvm::vfs::ProxyFileSystem {
 public:
  explicit RegularFilesOnly(std::string precompiled_header)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), precompiled_header_(std::move(precompiled_header)) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    const auto found = status(path);
    if (!found) return found.getError();
    const bool too_large = found->getSize() > project::max_file_bytes && found->getName() != precompiled_header_;
    if (!found->isDirectory() && (!found->isRegularFile() || too_large))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  std::string precompiled_header_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> file_system(const project::Project& project,
                                                            const CompilerInput& input) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const project::Buffers* buffers : {&input.buffers, &project.overlay}) {
    for (const auto& [path, text] : *buffers) memory->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  }
  auto layers = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<RegularFilesOnly>(input.precompiled_header));
  layers->pushOverlay(memory);
  return layers;
}

}  // namespace

clang::CompilerInstance& make_compiler(const project::Project& project, const CompilerInput& input,
                                       clang::DiagnosticConsumer& diagnostics) {
  // Code that GCC accepts should not count as broken.
  std::vector<const char*> arguments = {WEIR_CLANG,
                                        "-fsyntax-only",
                                        "-w",
                                        "-fdeclspec",
                                        "-ferror-limit=0",
                                        "-fno-spell-checking",
                                        "-fno-caret-diagnostics",
                                        "-Wno-c++11-narrowing",
                                        "-Wno-register",
                                        "-Wno-int-conversion",
                                        "-Wno-implicit-int",
                                        "-Wno-incompatible-pointer-types",
                                        "-Wno-return-mismatch",
                                        "-Wno-missing-template-arg-list-after-template-kw",
                                        "-Wno-non-pod-varargs"};
  for (const std::string& flag : input.flags) arguments.push_back(flag.c_str());
  arguments.insert(arguments.end(), {"--", input.file.c_str()});

  const auto files = file_system(project, input);
  clang::TextDiagnosticBuffer complaints;
  clang::DiagnosticOptions quiet;
  clang::CreateInvocationOptions options;
  options.VFS = files;
  options.Diags = clang::CompilerInstance::createDiagnostics(*files, quiet, &complaints, /*ShouldOwnClient=*/false);
  options.RecoverOnError = true;
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(arguments, options);
  if (!invocation) {
    throw std::runtime_error(complaints.getNumErrors() ? complaints.err_begin()->second : "Clang rejects its flags");
  }
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getFrontendOpts().DisableFree = true;
  invocation->getLangOpts().RecoveryAST = invocation->getLangOpts().RecoveryASTType = true;
  clang::PreprocessorOptions& preprocessor = invocation->getPreprocessorOpts();
  preprocessor.ImplicitPCHInclude = input.precompiled_header;
  // Its inputs were checked before, and include paths differ between the units that share it.
  preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;

  clang::CompilerInstance& compiler = *new clang::CompilerInstance(std::move(invocation));
  compiler.setVirtualFileSystem(files);
  compiler.createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  // After a fatal error Clang instantiates no more templates.
  compiler.getDiagnostics().setFatalsAsError(true);
  return compiler;
}

std::vector<std::string> files_consulted(clang::CompilerInstance& compiler, llvm::ArrayRef<std::string> missing) {
  std::set<std::string> paths;
  const clang::SourceManager& sources = compiler.getSourceManager();
  for (unsigned i = 0; i < sources.local_sloc_entry_size(); ++i) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    if (!entry.isFile()) continue;
    const clang::OptionalFileEntryRef file = entry.getFile().getContentCache().OrigEntry;
    if (file && !file->getName().starts_with(virtual_folder)) paths.insert(file->getName().str());
  }
  for (const std::string& header : missing) {
    for (const auto& folder : compiler.getHeaderSearchOpts().UserEntries) paths.insert(folder.Path + "/" + header);
  }
  return {paths.begin(), paths.end()};
}

}  // namespace weir::frontend
