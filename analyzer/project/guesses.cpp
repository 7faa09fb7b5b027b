#include "analyzer/project/guesses.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace weir::project {
namespace {

bool has_word(llvm::StringRef text, llvm::StringRef list) {
  while (!(text = text.drop_until(llvm::isAlnum)).empty()) {
    const llvm::StringRef word = text.take_while(llvm::isAlnum);
    if (among(list, word.lower())) return true;
    text = text.substr(word.size());
  }
  return false;
}

}  // namespace

std::string with_placeholders(std::string text) {
  std::ranges::replace(text, unknown_value, '1');
  return text;
}

bool among(llvm::StringRef list, llvm::StringRef word) {
  for (std::size_t at = list.find(word); at != llvm::StringRef::npos && !word.empty(); at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool names_other_system(llvm::StringRef text) {
  return has_word(text,
                  "win win32 win64 windows winnt winrt wince msvc msc mingw mingw32 mingw64 msys cygwin apple darwin "
                  "mac macx macos macosx osx ios iphoneos xcode android emscripten wasm wasi bsd freebsd openbsd "
                  "netbsd dragonfly sunos solaris aix haiku qnx") &&
         !has_word(text, "linux unix");
}

bool names_test(llvm::StringRef text) {
  return has_word(text,
                  "test tests testing unittest unittests gtest mock mocks stubs fakes fuzz fuzzer fuzzing bench "
                  "benchmark benchmarks");
}

bool names_unwanted(llvm::StringRef text) {
  return has_word(text,
                  "no disable disabled without skip only minimal stub dummy mock fake debug coverage asan tsan ubsan "
                  "msan sanitize sanitizer sanitizers fuzz fuzzing modules");
}

bool names_feature(llvm::StringRef text) {
  return has_word(text, "enable enabled use with have has found build support");
}

}  // namespace weir::project
