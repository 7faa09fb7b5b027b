// Any source text splits into pieces without loss, and its comments give waivers or an error for the user.
#include "analyzer/findings/waivers.hpp"
#include "rules/yaml_reader.hpp"
#include "tests/fuzz/target.hpp"

void weir::test::fuzz(std::string_view input) {
  std::string joined;
  for (const findings::Piece& piece : findings::split_code(input)) joined += piece.text;
  require(joined == input, "the pieces are the text");

  const ir::Name file = ir::intern("a.cpp");
  const findings::SourceText text("/tree", {{"/tree/a.cpp", std::string(input)}});
  const ir::Position at = text.position(file, input.size() / 2);
  std::vector<findings::Finding> found = findings::identify(
      {{.entry = "tool", .entry_position = at, .trace = {{flow::TraceStep::Kind::sink, at, "tool", "system"}}}}, text);
  try {
    std::vector<findings::Waiver> waivers = findings::comment_waivers(file, text);
    findings::apply_waivers(waivers, found, text, "2030-01-01", {});
    const std::optional<std::size_t> used = found[0].waiver;
    require(!used || !findings::is_placeholder(waivers[*used].terms.reason), "a placeholder excuses nothing");
  } catch (const rules::ConfigError& error) {
    require(std::string_view(error.what()).starts_with("a.cpp:"), "an error names the file");
  }
}
