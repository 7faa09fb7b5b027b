// Where in a format a hole stands, and how a value is written there.
#pragma once

#include <string>
#include <string_view>

#include "weir/template.hpp"

namespace weir {

enum class Place : std::uint8_t {
  unsafe,
  plain,
  html_text,
  html_attribute,
  url_whole,
  url_path,
  url_query,
  json_value,
  json_string,
  csv_cell
};

/// `before` is all the text up to the hole, with `hole_mark` for each earlier one. `after` is the template's rest.
Place place_of(Template::Format format, std::string_view before, std::string_view after);
Place place_in_html(std::string_view before, std::string_view after);
inline constexpr char hole_mark = '\0';

Result<void> write_escaped(std::string& out, Place place, const Slot& slot, const Untrusted& value);

}  // namespace weir
