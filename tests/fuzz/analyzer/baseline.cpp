// Any file is refused, or gives rows that are written and read again unchanged.
#include <algorithm>

#include "analyzer/findings/baseline.hpp"
#include "rules/yaml_reader.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/scratch_dir.hpp"

void weir::test::fuzz(std::string_view input) {
  static const test::ScratchDir folder;
  std::vector<findings::BaselineRow> rows;
  try {
    rows = findings::load_baseline(folder.write("baseline.json", input));
  } catch (const rules::ConfigError&) {
    return;
  }
  std::ranges::sort(rows);
  require(findings::load_baseline(folder.write("baseline.json", findings::baseline_text(rows))) == rows,
          "rows are read as they were written");
}
