#include "runtime-guard/scan/scanner/elements.hpp"

#include <charconv>

#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

std::string decode_percent(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escaped =
        text[i] == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    // Browsers drop tabs and line breaks from anywhere in a URL.
    if (escaped || !is_among(text[i], "\t\r\n")) bytes += escaped ? static_cast<char>(byte) : text[i];
    i += escaped ? 2 : 0;
  }
  return bytes;
}

void inspect_data_url(const Item& item, std::string_view url, std::string_view download) {
  const std::size_t comma = url.find(',');
  if (comma == npos) return;
  const std::string type = lowered(decode_percent(url.substr(0, comma)));
  std::string content = decode_percent(url.substr(comma + 1));
  if (trimmed(type).ends_with("base64")) content = decode_base64(content);
  item.inspection.spend_bytes(content.size());
  inspect(item.part("data URL", name_for_media_type(type), content));
  if (!download.empty()) inspect(item.part(download, download, content));
}

std::string why_active_url(const Item& item, std::string_view url, std::string_view download) {
  const std::string scheme = scheme_of(url);
  if (scheme == "data") inspect_data_url(item, url, download);
  const bool active = scheme.starts_with("ms-") || scheme.starts_with("vscode") ||
                      is_one_of(scheme, {"javascript", "vbscript", "livescript", "mhtml", "jar", "command", "cursor",
                                         "search-ms", "macro", "vnd.sun.star.script", "vnd.libreoffice.command"});
  return active ? "a " + scheme + ": URL" : "";
}

bool is_handler(std::string_view name) {
  return name.size() > 4 && name.starts_with("on") && !is_one_of(name, {"online", "ontology"});
}

/// A block of data, which browsers never run.
bool is_data_block(const Element& script) {
  // In XML, an attribute called `type` may belong to another namespace.
  return script.space.empty() &&
         is_one_of(lowered(trimmed(script["type"])), {"application/json", "application/ld+json", "text/plain"});
}

std::string why_active_attribute(const Item& item, const Element& element, const Attribute& attribute) {
  const std::string_view name = attribute.name;
  if (is_handler(name)) return "the handler " + excerpt(name);
  if (name == "attributename" && is_handler(lowered(trimmed(attribute.value)))) return "an animated handler";
  if (name == "style" && contains(attribute.value, "(") &&
      contains_any(lowered(attribute.value), {"expression(", "javascript:", "-moz-binding", "behavior:url"})) {
    return "a style that runs code";
  }
  if (name == "values") {
    std::string reason;
    for_each_piece(attribute.value, ';', [&](std::string_view url) {
      if (reason.empty()) reason = why_active_url(item, url, "");
    });
    return reason;
  }
  const bool url = is_one_of(
      name, {"href", "src", "action", "formaction", "data", "background", "poster", "to", "from", "by", "base"});
  return url ? why_active_url(item, attribute.value, element["download"]) : "";
}

/// Documentation moves readers to a neighbouring page this way; anything else is a forced visit.
bool refreshes_elsewhere(const Element& meta) {
  if (lowered(trimmed(meta["http-equiv"])) != "refresh") return false;
  const std::string_view content = meta["content"];
  return contains(content, ":") ||
         std::count_if(content.begin(), content.end(),
                       [](char c) { return c == '\\' || c == '\t' || c == '\n' || c == '\r'; }) > 0 ||
         contains(content, "//");
}

}  // namespace

std::string_view Element::operator[](std::string_view attribute) const {
  const auto found = std::find_if(attributes.begin(), attributes.end(), [&](auto& a) { return a.name == attribute; });
  return found == attributes.end() ? "" : found->value;
}

bool Element::has(std::string_view attribute) const {
  return std::any_of(attributes.begin(), attributes.end(), [&](auto& a) { return a.name == attribute; });
}

std::string why_active(const Item& item, const Element& element) {
  const std::string_view name = element.name;
  if (name == "script" && !is_data_block(element)) return "a <script> element";
  // Without attributes these load nothing, and are more likely a placeholder in prose.
  if (!element.attributes.empty() &&
      is_one_of(name, {"iframe", "frame", "fencedframe", "object", "embed", "applet", "handler"})) {
    return "an embedded <" + element.name + ">";
  }
  if (name == "meta" && refreshes_elsewhere(element)) return "a redirect to another site";
  for (const Attribute& attribute : element.attributes) {
    const std::string reason = why_active_attribute(item, element, attribute);
    if (!reason.empty()) return reason + " on " + excerpt(name);
  }
  return "";
}

std::string why_active_url(const Item& item, std::string_view url) { return why_active_url(item, url, ""); }

std::string scheme_of(std::string_view url) {
  std::string scheme;
  for (const char c : url) {
    if (c == ':') return scheme;
    if (is_alnum(c) || c == '+' || c == '-' || c == '.') {
      scheme += to_lower(c);
    } else if (static_cast<unsigned char>(c) > ' ' || (c == ' ' && !scheme.empty())) {
      break;
    }
  }
  return "";
}

std::string decode_base64(std::string_view text) {
  static constexpr auto values = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(64);
    std::uint8_t value = 0;
    for (const unsigned char c : std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"))
      table[c] = value++;
    return table;
  }();
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  unsigned bits = 0;
  unsigned count = 0;
  for (const unsigned char c : text) {
    if (values[c] == 64) continue;
    bits = bits << 6U | values[c];
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes += static_cast<char>(bits >> count);
  }
  return bytes;
}

std::string_view name_for_media_type(std::string_view type) {
  if (contains(type, "svg")) return "data.svg";
  if (contains(type, "xml") && !contains(type, "openxml")) return "data.xml";
  if (contains(type, "html")) return "data.html";
  if (contains(type, "markdown")) return "data.md";
  if (contains_any(type, {"csv", "ms-excel"})) return "data.csv";
  return "data";
}

}  // namespace weir::scan
