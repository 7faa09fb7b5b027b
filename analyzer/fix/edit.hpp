// Changes to the text of one file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/frontend/call_site.hpp"

namespace weir::fix {

using frontend::CallSite;
using frontend::NotMechanical;
using frontend::Span;

struct Edit {
  Span span;
  std::string text;

  bool operator==(const Edit&) const = default;
};

/// Edits may not overlap. Insertions at one offset keep their order, and an edit that is repeated counts once.
std::string edited(std::string_view text, const std::vector<Edit>& edits);

/// `lines` with the line ending that `file` uses.
std::string with_endings_of(std::string_view file, std::string_view lines);

/// The blanks that start the line which holds `offset`.
std::string indent_at(std::string_view file, std::size_t offset);

}  // namespace weir::fix
