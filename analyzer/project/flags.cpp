#include "analyzer/project/flags.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "analyzer/project/guesses.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

using llvm::StringRef;

/// Each may also be written with `no-`.
constexpr StringRef language_features =
    "exceptions rtti char8_t signed-char unsigned-char short-wchar short-enums ms-extensions declspec blocks "
    "gnu89-inline gnu-keywords operator-names access-control sized-deallocation aligned-new dollars-in-identifiers "
    "experimental-library";

#ifdef __x86_64__
constexpr StringRef processor_features =
    "sse2 sse3 ssse3 sse4 sse4.1 sse4.2 avx avx2 avx512f avx512bw avx512dq avx512vl fma f16c bmi bmi2 aes pclmul "
    "popcnt sha";
#else
constexpr StringRef processor_features;
#endif

/// Without the words that only pass the next one on.
std::vector<StringRef> unwrapped(llvm::ArrayRef<std::string> words) {
  std::vector<StringRef> plain;
  for (StringRef word : words) {
    if (word.consume_front("-Wp,")) {
      llvm::append_range(plain, llvm::split(word, ','));
    } else if (word != "-Xclang" && word != "-Xpreprocessor") {
      plain.push_back(word);
    }
  }
  return plain;
}

void read_macro(StringRef flag, StringRef text, Flags& flags) {
  const StringRef name = text.take_while(is_word);
  const StringRef rest = text.substr(name.size());
  if (name.empty() || llvm::isDigit(name[0]) || rest.find_first_of(StringRef("\n\r\0", 3)) != StringRef::npos) return;
  if (rest.empty() || (flag == "-D" && (rest[0] == '=' || rest[0] == '('))) {
    flags.macros[name.str()] = (flag + name + (rest == "=1" ? "" : rest)).str();
  }
}

void read_feature(StringRef word, Flags& flags) {
  StringRef name = word;
  if (!name.consume_front("-f") && !name.consume_front("-m")) return;
  name.consume_front("no-");
  if (among(word[1] == 'f' ? language_features : processor_features, name)) {
    flags.features[name == "unsigned-char" ? "signed-char" : name.str()] = word.str();
  }
}

}  // namespace

int standard_year(StringRef standard) {
  if (standard.consume_front("gnu++") || standard.consume_front("c++")) {
    return llvm::StringSwitch<int>(standard)
        .Cases({"98", "03"}, 1998)
        .Cases({"11", "0x"}, 2011)
        .Cases({"14", "1y"}, 2014)
        .Cases({"17", "1z"}, 2017)
        .Cases({"20", "2a"}, 2020)
        .Cases({"23", "2b"}, 2023)
        .Cases({"26", "2c"}, 2026)
        .Default(0);
  }
  if (!standard.consume_front("gnu") && !standard.consume_front("c")) return 0;
  return llvm::StringSwitch<int>(standard)
      .Cases({"89", "90"}, 1989)
      .Cases({"99", "9x"}, 1999)
      .Cases({"11", "1x"}, 2011)
      .Cases({"17", "18"}, 2017)
      .Cases({"23", "2x"}, 2023)
      .Default(0);
}

void Flags::read(llvm::ArrayRef<std::string> words, StringRef directory, Tree& tree) {
  const std::vector<StringRef> plain = unwrapped(words);
  for (std::size_t index = 0; index < plain.size(); ++index) {
    StringRef word = plain[index];
    // Leaves the flag's value in `word`, whether it is joined to the flag or follows it.
    const auto takes = [&](StringRef flag) {
      if (!word.consume_front(flag)) return false;
      if (word.empty() && index + 1 < plain.size()) word = plain[++index];
      return true;
    };
    if (takes("-D")) {
      read_macro("-D", word, *this);
    } else if (takes("-U")) {
      read_macro("-U", word, *this);
    } else if (takes("-std=") || takes("--std=")) {
      if (standard_year(word) != 0) (word.contains("++") ? cxx_standard : c_standard) = word.str();
    } else if (takes("-stdlib=")) {
      libcxx = word == "libc++";
    } else if (takes("-x")) {
      if (among("c c++ c-header c++-header", word)) is_cxx = word.contains("++");
    } else if (takes("-include-pch") || takes("-isystem-after") || takes("-o")) {
      continue;
    } else if (takes("--include=") || takes("-include") || takes("-imacros")) {
      const std::string path = path_in(directory, word);
      const std::string header = tree.find(path) ? path : word.str();
      if (!word.empty() && !llvm::is_contained(forced, header)) forced.push_back(header);
    } else if (const auto* flag = llvm::find_if(search_flags, takes); flag != search_flags.end()) {
      const auto kind = static_cast<SearchFolder::Kind>(flag - search_flags.begin());
      SearchFolder folder{kind, tree.folder_named(path_in(directory, word))};
      if (!llvm::is_contained(folders, folder)) {
        folders.insert(llvm::partition_point(folders, [&](const auto& other) { return other.kind <= kind; }), folder);
      }
    } else {
      read_feature(word, *this);
    }
  }
}

// LLVM's tokenizer takes a backslash inside quotes as an escape whatever follows, which loses it from -DX='"a\n"'.
std::vector<std::string> shell_words(StringRef line) {
  std::vector<std::string> words;
  bool between = true;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote == 0 && llvm::isSpace(c)) {
      between = true;
      continue;
    }
    if (std::exchange(between, false)) words.emplace_back();
    const bool escapes = c == '\\' && at + 1 < line.size() &&
                         (quote == 0 || (quote == '"' && StringRef("\"\\$`").contains(line[at + 1])));
    if (escapes) {
      words.back() += line[++at];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

}  // namespace weir::project
