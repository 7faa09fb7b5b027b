#include "analyzer/fix/rewrite.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

#include <map>

#include "analyzer/findings/source_text.hpp"

namespace weir::fix {
namespace {

using frontend::Part;
using llvm::StringRef;
using Parts = std::vector<Part>;
using enum Part::Kind;

/// What takes the place of the joined text.
struct Replacement {
  /// In the order in which they are defined. The last is called.
  std::vector<std::string> helpers;
  std::vector<std::string> includes;
  std::string fixed_type, fixed, values_type;
  std::vector<std::string> values;
  std::string more_arguments;
};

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

/// Constants and numbers as one C++ expression.
std::string joined(const Parts& parts) {
  const auto spelled = [](const Part& part) { return part.kind == constant ? literal(part.text) : part.text; };
  return parts.empty() ? "\"\"" : llvm::join(llvm::map_range(parts, spelled), " + ");
}

/// The index of the operand that is the flow's text and nothing more, by the text that the solver saw around it.
std::size_t operand_of(const flow::Flow& flow, const Parts& parts) {
  const auto pattern = [](llvm::ArrayRef<Part> side) {
    std::string out;
    for (const Part& part : side) out += part.kind == constant ? part.text : StringRef(out).ends_with("…") ? "" : "…";
    return out;
  };
  // The solver keeps only the near end of a long constant.
  const auto fits = [](StringRef seen, StringRef written, bool before) {
    if (seen == written) return true;
    if (!(before ? seen.consume_front("…") : seen.consume_back("…")) || seen.empty()) return false;
    return before ? written.ends_with(seen) && written != seen : written.starts_with(seen) && written != seen;
  };
  const llvm::ArrayRef<Part> all = parts;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (is_text(parts[i]) && fits(flow.before, pattern(all.take_front(i)), true) &&
        fits(flow.after, pattern(all.drop_front(i + 1)), false)) {
      return i;
    }
  }
  throw NotMechanical("an operand holds more than the model's value");
}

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

/// `names` has the argument that fills each operand of text, in order.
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

/// The end of the last `#include` before `limit` that is compiled whenever the code there is.
std::size_t after_includes(std::string_view file, std::size_t limit) {
  // One for each open #if and for the file; zero where there is no include yet.
  std::vector<std::size_t> ends{0};
  int braces = 0;
  for (const findings::Piece& piece : findings::split_code(file.substr(0, limit))) {
    if (piece.kind != findings::Piece::Kind::code) continue;
    for (const char& c : piece.text) {
      braces += (c == '{') - (c == '}');
      const std::size_t at = &c - file.data(), line_end = file.find('\n', at) + 1;
      // The end of an `extern "C"` block that holds includes.
      if (c == '}' && braces == 0 && ends.back() == std::string_view::npos) ends.back() = line_end;
      if (c != '#') continue;
      const StringRef directive = StringRef(file.substr(at + 1)).ltrim(" \t");
      bool includes = directive.starts_with("include");
      if (directive.starts_with("if")) ends.push_back(0);
      if (directive.starts_with("el")) ends.back() = 0;
      if (directive.starts_with("endif") && ends.size() > 1) {
        includes = ends.back() != 0;
        ends.pop_back();
      }
      if (includes) ends.back() = braces == 0 ? line_end : std::string_view::npos;
    }
  }
  std::erase_if(ends, [&](std::size_t end) { return end == 0 || end > limit; });
  require(!ends.empty(), "the file has no #include to put another beside");
  return ends.back();
}

std::vector<Edit> edits_for(const CallSite& site, const Replacement& replacement, std::string_view file) {
  static const std::map<std::string_view, std::string_view> definitions = {
#include "helpers.inc"
  };
  std::vector<Edit> edits;
  const auto add = [&](Span span, const std::string& lines) { edits.push_back({span, with_endings_of(file, lines)}); };
  const std::size_t top = after_includes(file, site.function.begin);
  const StringRef above = file.substr(0, site.function.begin);
  for (const std::string& header : replacement.includes) {
    if (!above.contains("#include " + header)) add({top, top}, "#include " + header + "\n");
  }
  std::size_t next = top;
  for (const std::string& helper : replacement.helpers) {
    // An earlier rewrite may have defined it, and then those that call it must follow it.
    const std::size_t defined = above.find(" " + helper + "(");
    if (defined == StringRef::npos) {
      add({next, next}, "\n" + std::string(definitions.at(helper + ".inl")));
    } else {
      next = std::max(next, above.find('\n', above.find("\n}", defined) + 1) + 1);
    }
  }
  std::string arguments = replacement.fixed + ", {" + llvm::join(replacement.values, ", ") + "}";
  if (site.variable) {
    // The values stay where they were read, since they may have changed by the time of the call.
    const auto& [name, declaration] = *site.variable;
    require(!StringRef(file).slice(site.function.begin, site.function.end).contains(name + "_values"),
            "the name '" + name + "_values' is taken");
    add(declaration, "const " + replacement.fixed_type + " " + name + " = " + replacement.fixed + ";\n" +
                         indent_at(file, declaration.begin) + "const " + replacement.values_type + " " + name +
                         "_values = {" + llvm::join(replacement.values, ", ") + "};");
    arguments = name + ", " + name + "_values";
  }
  add(site.name, replacement.helpers.back());
  add(site.arguments, arguments + replacement.more_arguments);
  for (const Span& closer : site.closers) add(closer, "pclose_typed");
  return edits;
}

}  // namespace

bool has_rewrite(const flow::Flow& flow) {
  return matches(flow.trace.back().subject, "^(std::)?(system|popen|sqlite3_exec|sqlite3_prepare_v2)$");
}

std::vector<Edit> rewrite(const CallSite& site, const std::vector<const flow::Flow*>& flows, std::string_view file) {
  const StringRef function = StringRef(file).slice(site.function.begin, site.function.end);
  const StringRef statement =
      site.variable ? StringRef(file).slice(site.variable->declaration.begin, site.variable->declaration.end)
                    : StringRef(file).slice(site.arguments.begin, site.arguments.end);
  require(!matches(statement, "\n[[:space:]]*#"), "the text depends on the preprocessor");
  // Text that was escaped for its quotes would keep the escapes.
  constexpr StringRef escaping = "escap|quot|saniti|'''|\"''\"";
  require(!matches(findings::without_layout(function), escaping), "the function seems to escape a value itself");
  std::map<std::size_t, std::string> filled;
  for (const flow::Flow* flow : flows) {
    require(!flow->whole, "the model supplies all of the text");
    for (const flow::TraceStep& step : flow->trace) {
      require(!matches(step.subject, escaping), "'" + step.subject + "' seems to escape the value");
    }
    filled.emplace(operand_of(*flow, site.parts), flow->argument);
  }
  if (site.callee.starts_with("sqlite3_")) return edits_for(site, as_bound_sql(site), file);
  require(std::cmp_equal(filled.size(), llvm::count_if(site.parts, is_text)),
          "an operand that is not the model's may hold options, several words or a path elsewhere");
  const auto names = llvm::make_second_range(filled);
  return edits_for(site, as_command(site, {names.begin(), names.end()}), file);
}

}  // namespace weir::fix
