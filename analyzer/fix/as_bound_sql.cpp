// Joined SQL as a statement with bound values.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/fix/replacement.hpp"

namespace weir::fix {
namespace {

using llvm::StringRef;
using enum Part::Kind;

/// An SQL string, less its quotes, as an expression in which each operand of text is a parameter.
void append_bound(Parts& sql, const Parts& string, std::vector<std::string>& values) {
  append(sql, {constant, string.size() > 1 ? "(" : ""});
  for (const Part& part : string) {
    if (&part != string.data()) append(sql, {constant, " || "});
    if (part.kind != constant) values.push_back(part.text);
    append(sql, {constant, part.kind == constant ? "'" + part.text + "'" : "?" + std::to_string(values.size())});
  }
  append(sql, {constant, string.size() > 1 ? ")" : ""});
}

/// Whether a string that follows `code` is a value. Elsewhere SQLite may take it for the name of a table or column.
bool expects_value(StringRef code) {
  if (matches(code, "([=<>]|\\|\\||[^a-z_](like|glob|match|then|else|between|and))[[:space:]]*$")) return true;
  const llvm::Regex last_clause(".*[^a-z_](values|where|from|join|into|set|by|conflict|using)[^a-z_]",
                                llvm::Regex::IgnoreCase);
  llvm::SmallVector<StringRef> clause;
  return matches(code, "[(,][[:space:]]*$") && last_clause.match(code, &clause) && matches(clause[1], "values|where");
}

}  // namespace

Replacement as_bound_sql(const CallSite& site) {
  Replacement result{.helpers = {"prepare_bound"},
                     .includes = {"<string>", "<vector>"},
                     .fixed_type = "std::string",
                     .values_type = "std::vector<std::string>"};
  if (site.callee == "sqlite3_exec") result.helpers.emplace_back("exec_bound");
  Parts sql, string;
  // The statement so far, less what is quoted.
  std::string code;
  char quote = 0;
  const auto close_string = [&] {
    if (llvm::any_of(string, is_text)) {
      require(expects_value(code), "a value stands where SQLite may take it for a name");
      append_bound(sql, string, result.values);
    } else {
      string.insert(string.begin(), {constant, "'"});
      string.push_back({constant, "'"});
      for (const Part& part : string) append(sql, part);
    }
    string.clear();
    code += "''";
  };
  for (const Part& part : site.parts) {
    if (part.kind != constant) {
      require(quote == '\'' || part.kind == number, "a value is not inside single quotes, so it may be a name or SQL");
      (quote == '\'' ? string : sql).push_back(part);
      if (!quote) code += '0';
      continue;
    }
    for (StringRef rest = part.text; !rest.empty(); rest = rest.drop_front()) {
      const char c = rest.front();
      if (quote == '\'' && rest.starts_with("''")) {
        append(string, {constant, "''"});
        rest = rest.drop_front();
      } else if (quote == '\'' && c == '\'') {
        close_string();
        quote = 0;
      } else if (quote == '\'') {
        append(string, {constant, {c}});
      } else if (!quote && c == '\'') {
        quote = c;
      } else {
        append(sql, {constant, {c}});
        if (!quote) code += c;
        quote = quote ? (c == quote ? '\0' : quote) : c == '[' ? ']' : c == '"' || c == '`' ? c : '\0';
      }
    }
  }
  require(!quote, "the statement's quotes do not pair up");
  require(matches(code, "^[[:space:]]*(select|insert|update|delete|replace|with)[^;]*;?[[:space:]]*$"),
          "it is not one SELECT, INSERT, UPDATE or DELETE");
  require(!matches(code, "[?:@$]|--|/\\*"), "the statement has parameters or comments already");
  result.fixed = joined(sql);
  return result;
}

}  // namespace weir::fix
