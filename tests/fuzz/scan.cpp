// The scan's formats. Input: a line with the file's name, then its content.
#include "runtime-guard/scan/scanner/formats.hpp"
#include "tests/fuzz/target.hpp"

namespace weir::test {

void fuzz(std::string_view input) {
  const std::string name = take(input);
  scan::Inspection inspection(input.size());
  try {
    scan::inspect({inspection, scan::comparable_name(name), input, 0644});
  } catch (const scan::Exploded&) {
    require(!inspection.findings().empty(), "a file past a limit has a finding");
  }
  for (std::string_view rest = inspection.findings(); !rest.empty();) {
    require(std::ranges::count(take(rest), '\t') == 2, "a file's text cannot forge a line of the scanner's");
  }

  std::string text(input);
  if (filter_text(text, "text").empty()) require(text == input, "clean text is left alone");
  require(text.find("\x1b]") == std::string::npos, "no command for the terminal is left");
}

}  // namespace weir::test
