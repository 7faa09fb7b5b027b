// Any bytes are refused, or give a unit that is written and read again unchanged.
#include "analyzer/ir/format.hpp"
#include "tests/fuzz/target.hpp"

void weir::test::fuzz(std::string_view input) {
  const std::optional<ir::Unit> unit = ir::read_unit(input);
  if (!unit) return;
  const std::string bytes = ir::write_unit(*unit);
  const std::optional<ir::Unit> again = ir::read_unit(bytes);
  require(again && ir::write_unit(*again) == bytes, "a unit is read as it was written");
}
