// Which elements of a web page or image are active. HTML and XML share this one judgement.
#pragma once

#include <vector>

#include "runtime-guard/scan/scanner/item.hpp"

namespace weir::scan {

struct Attribute {
  std::string name;        ///< Local, in lower case.
  std::string_view value;  ///< With references decoded.
};

struct Element {
  std::string name;        ///< Local, in lower case.
  std::string_view space;  ///< The XML namespace.
  std::vector<Attribute> attributes;

  /// The first attribute of that name, or empty.
  std::string_view operator[](std::string_view attribute) const;
  bool has(std::string_view attribute) const;
};

/// Why a browser would run something for this element, or empty. Data URLs in it are inspected as parts of `item`.
std::string why_active(const Item& item, const Element& element);
/// The same for a URL that a click would open.
std::string why_active_url(const Item& item, std::string_view url);

/// In lower case, or empty for a relative URL.
std::string scheme_of(std::string_view url);
/// Skips whatever is not Base64.
std::string decode_base64(std::string_view text);
/// A file name under which content of that media type is judged.
std::string_view name_for_media_type(std::string_view type);

}  // namespace weir::scan
