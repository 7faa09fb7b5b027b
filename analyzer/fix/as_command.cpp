// A joined shell command as the shape of a weir::Command.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/fix/replacement.hpp"

namespace weir::fix {
namespace {

using llvm::StringRef;
using enum Part::Kind;

/// Splits as a shell would, and refuses all else that a shell would do.
std::vector<Parts> words_of(const Parts& parts) {
  std::vector<Parts> words;
  bool in_word = false;
  char quote = 0;
  const auto word = [&]() -> Parts& { return std::exchange(in_word, true) ? words.back() : words.emplace_back(); };
  for (const Part& part : parts) {
    if (part.kind != constant) word().push_back(part);
    for (const char c : part.kind == constant ? part.text : "") {
      if (quote ? c == quote : c == '\'' || c == '"') {
        quote = quote ? '\0' : c;
        word();
      } else if (!quote && (c == ' ' || c == '\t')) {
        in_word = false;
      } else {
        const StringRef special = quote == '\'' ? "" : quote ? "$`\\" : "$`\\|&;<>()*?[]{}~#!\r\n";
        require(!special.contains(c), "the command needs a shell for its " + literal({&c, 1}));
        append(word(), {constant, {c}});
      }
    }
  }
  require(!quote && !words.empty(), "the command's quotes do not pair up");
  return words;
}

/// A Command sees only its root and has no environment, so it suits only programs that are known to need no more.
bool writes_files(const std::vector<Parts>& words) {
  const auto word = [&](std::size_t i) {
    return i < words.size() && words[i].size() == 1 && words[i][0].kind == constant ? words[i][0].text : "";
  };
  const auto has = [&](StringRef option) {
    return llvm::any_of(words, [&](const Parts& each) { return !each.empty() && matches(each[0].text, option); });
  };
  require(!word(0).empty(), "the program's name is not a constant");
  const std::string program = llvm::Regex("^(/usr)?/bin/").sub("", word(0));
  if (matches(program, "^(cp|mkdir|mv|rm|rmdir|touch)$")) return true;
  if (program == "git" && matches(word(1), "^(blame|diff|grep|log|ls-files|show)$") && !has("^(--output|--open|-O)")) {
    return false;
  }
  if (program == "find" && !has("^-(exec|ok|delete|fprint|fls)")) return false;
  require(matches(program,
                  "^(basename|cat|cmp|cut|diff|dirname|du|echo|[ef]?grep|file|head|ls|md5sum|nl|od|rg|sha[0-9]+sum|"
                  "stat|tac|tail|tree|wc)$") &&
              !has("^--(pre|hostname-bin)"),
          "'" + program + "' may run code, or need more than the working directory");
  return false;
}

}  // namespace

Replacement as_command(const CallSite& site, const std::vector<std::string>& names) {
  const std::vector<Parts> words = words_of(site.parts);
  Replacement result{.helpers = {"run_typed", site.callee + "_typed"},
                     .includes = {"<cstdio>", "<weir/command.hpp>"},
                     .fixed_type = "weir::Shape",
                     .values_type = "weir::Values",
                     .more_arguments = writes_files(words) ? ", /*writes=*/true" : ""};
  std::vector<std::string> shape;
  for (const Parts& word : words) {
    const bool outside = !shape.empty() && !word.empty() && word[0].kind == constant &&
                         matches(word[0].text, "(^|=|^-[a-z])/|(^|[/=])\\.\\.(/|$)");
    require(!outside, "the command names a file outside the working directory");
    const auto value = llvm::find_if(word, is_text);
    if (value == word.end()) {
      shape.push_back(joined(word));
      continue;
    }
    const Parts prefix(word.begin(), value), suffix(value + 1, word.end());
    require(llvm::none_of(suffix, is_text), "two values share one word");
    const std::size_t index = result.values.size();
    const bool named = matches(names[index], "^[a-z_][a-z0-9_]*$") && llvm::count(names, names[index]) == 1;
    shape.push_back("weir::slot::text(" + literal(named ? names[index] : "value" + std::to_string(index + 1)) + ")" +
                    (prefix.empty() ? "" : ".after(" + joined(prefix) + ")"));
    result.values.push_back(suffix.empty() ? value->text : "std::string(" + value->text + ") + " + joined(suffix));
  }
  result.fixed = "{" + llvm::join(shape, ", ") + "}";
  return result;
}

}  // namespace weir::fix
