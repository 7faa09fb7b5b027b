#include "analyzer/fix/replacement.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

namespace weir::fix {

using llvm::StringRef;
using enum Part::Kind;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw NotMechanical(otherwise);
}

bool matches(StringRef text, StringRef pattern) { return llvm::Regex(pattern, llvm::Regex::IgnoreCase).match(text); }

void append(Parts& parts, const Part& part) {
  if (part.kind == constant && !parts.empty() && parts.back().kind == constant) {
    parts.back().text += part.text;
  } else {
    parts.push_back(part);
  }
}

bool is_text(const Part& part) { return part.kind == text; }

std::string literal(StringRef value) {
  std::string out = "\"";
  const bool utf8 = llvm::json::isUTF8(value);
  for (const char c : value) {
    if (utf8 && !llvm::isASCII(c)) {
      out += c;
    } else {
      llvm::raw_string_ostream(out).write_escaped({&c, 1});
    }
  }
  return out + "\"";
}

std::string joined(const Parts& parts) {
  const auto spelled = [](const Part& part) { return part.kind == constant ? literal(part.text) : part.text; };
  return parts.empty() ? "\"\"" : llvm::join(llvm::map_range(parts, spelled), " + ");
}

}  // namespace weir::fix
