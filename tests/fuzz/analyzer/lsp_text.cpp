// An editor's bytes are framed and read as messages; and in any text, an edit lands where its position says.
#include "analyzer/findings/source_text.hpp"
#include "analyzer/fix/edit.hpp"
#include "analyzer/lsp/channel.hpp"
#include "analyzer/lsp/params.hpp"
#include "analyzer/project/json_io.hpp"
#include "analyzer/report/wording.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::test {
namespace {

void read_messages(std::string bytes) try {
  while (const std::optional<std::string> message = lsp::take_message(bytes)) {
    if (const auto value = llvm::expectedToOptional(project::parse_json(*message))) {
      const lsp::Range range = lsp::read_range(&*value);
      const llvm::json::Value written = lsp::json_of(range);
      require(lsp::read_range(&written) == range, "a range is read as it was written");
    }
  }
} catch (const std::exception& error) {
  require(*error.what() != '\0', "an error has a message");
}

void edit_at(const std::string& bytes, std::size_t offset) {
  const ir::Name file = ir::intern("a.cpp");
  const findings::SourceText text("/tree", {{"/tree/a.cpp", bytes}});
  const ir::Position at = text.position(file, offset);
  require(text.offset(file, at.line, at.column) == offset, "a position names its offset");
  require(text.utf16_column(file, at.line, at.column) <= at.column, "no byte is more than one code unit");
  const std::string line = fix::with_endings_of(bytes, fix::indent_at(bytes, offset) + "//\n");
  require(fix::edited(bytes, {{{offset, offset}, line}}) == std::string(bytes).insert(offset, line),
          "an edit inserts its text and no more");
  const lsp::Diagnostic shown =
      lsp::diagnostic("", {}, lsp::Severity::error, report::excerpt_at(at, text).before + bytes);
  require(llvm::expectedToOptional(llvm::json::parse(shown.json)).has_value(), "a diagnostic is JSON");
}

}  // namespace

void fuzz(std::string_view input) {
  read_messages(std::string(input));
  for (const std::size_t offset : {input.size() / 2, input.size()}) edit_at(std::string(input), offset);
}

}  // namespace weir::test
