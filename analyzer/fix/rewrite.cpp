#include "analyzer/fix/rewrite.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>

#include "analyzer/findings/source_text.hpp"
#include "analyzer/fix/replacement.hpp"

namespace weir::fix {
namespace {

using llvm::StringRef;
using enum Part::Kind;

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
