// One inspector for each format. Those that take `text` are given UTF-8, and report against `item`.
#pragma once

#include <optional>

#include "runtime-guard/scan/scanner/item.hpp"

namespace weir::scan {

/// Runs every inspector that the item's name or content calls for.
void inspect(const Item& item);
/// Terminal escapes, hidden text and credentials.
void inspect_plain_text(const Item& item, std::string_view text);
void inspect_credentials(const Item& item, std::string_view bytes);

// Each of these says whether the item was of its format.
bool inspect_archive(const Item& item);
bool inspect_pdf(const Item& item);
bool inspect_pickle(const Item& item);
bool inspect_program(const Item& item);
bool inspect_compound_document(const Item& item);

/// Images, sound, fonts and tables that hold no code.
bool is_inert_binary(const Item& item);

void inspect_auto_run_name(const Item& item);
void inspect_auto_run_text(const Item& item, std::string_view text);
void inspect_serialised_text(const Item& item, std::string_view text);
void inspect_document_text(const Item& item, std::string_view text);
void inspect_delimited(const Item& item, std::string_view text);
void inspect_html(const Item& item, std::string_view text);
void inspect_markdown(const Item& item, std::string_view text);
void inspect_json(const Item& item, std::string_view text);

struct XmlOutcome {
  std::string error;  ///< Empty if the text is well formed.
  std::string root;   ///< The root element's local name, in lower case.
};
/// `recoded` says that the text was converted, so that the encoding it declares no longer applies.
XmlOutcome inspect_xml(const Item& item, std::string_view text, bool recoded);

struct ZipLayout {
  std::string_view bytes;  ///< Without what lies before or after it.
  std::size_t members = 0;
};
/// Finds a zip by its directory, even at the end of another file, and flags one that readers would disagree about.
std::optional<ZipLayout> inspect_zip_layout(const Item& item);
/// Flags a member's path that escapes or is a hazard in itself.
void inspect_member_path(const Item& member, std::string_view path);

/// The unsigned little-endian number at `at`; bytes past the end count as zero.
inline std::uint64_t little_endian(std::string_view data, std::size_t at, std::size_t size) {
  std::uint64_t value = 0;
  unsigned shift = 0;
  for (const unsigned char byte : slice(data, at, size)) {
    value |= std::uint64_t{byte} << shift;
    shift += 8;
  }
  return value;
}

}  // namespace weir::scan
