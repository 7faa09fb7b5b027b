#include "runtime-guard/mappers/template/places.hpp"

#include <algorithm>

#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/mappers/url_encoding.hpp"

namespace weir {
namespace {

constexpr std::size_t npos = std::string_view::npos;

Place place_in_json(std::string_view before) {
  bool in_string = false;
  for (std::size_t at = 0; at < before.size(); ++at) {
    if (before[at] == '"') in_string = !in_string;
    if (before[at] != '\\') continue;
    at += before.substr(at).starts_with("\\u") ? 5 : 1;
    if (at >= before.size()) return Place::unsafe;
  }
  if (in_string) return Place::json_string;
  const std::size_t last = before.find_last_not_of(" \t\r\n");
  return last == npos || before[last] == ':' || before[last] == ',' || before[last] == '[' ? Place::json_value
                                                                                           : Place::unsafe;
}

Place place_in_csv(std::string_view before, std::string_view after) {
  // The file's first separator is its only one.
  const std::string text = std::string(before).append(after) + ",";
  const std::string edges = {text[text.find_first_of(",;\t")], '\r', '\n'};
  const bool starts = before.empty() || before == "\xEF\xBB\xBF" || edges.find(before.back()) != npos;
  const bool ends = after.empty() || edges.find(after[0]) != npos;
  return starts && ends && std::ranges::count(before, '"') % 2 == 0 ? Place::csv_cell : Place::unsafe;
}

void write_html(std::string& out, std::string_view text) {
  for (const char letter : text) {
    switch (letter) {
      case '&':
        out += "&amp;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '"':
        out += "&quot;";
        break;
      case '\'':
        out += "&#39;";
        break;
      case '\r':
        out += "&#13;";
        break;
      // So that a later pass of some template engine finds nothing to expand.
      case '{':
        out += "&#123;";
        break;
      default:
        out += letter;
    }
  }
}

void write_json(std::string& out, std::string_view text) {
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      out += {'\\', letter};
    } else if (static_cast<unsigned char>(letter) < ' ' || letter == '<') {
      out.append("\\u00").append(percent_encoded({&letter, 1}), 1);
    } else {
      out += letter;
    }
  }
}

void write_csv(std::string& out, std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != npos && text.find_first_of("=+-@") == first;
  const bool number = formula && (text[first] == '-' || text[first] == '+') &&
                      text.find_first_not_of("0123456789.,", first + 1) == npos;
  out += formula && !number ? "\"'" : "\"";
  for (const char letter : text) out.append(letter == '"' ? 2 : 1, letter);
  out += '"';
}

bool has_safe_scheme(std::string_view url) {
  const std::size_t end = url.find_first_of(":/?#");
  if (end == npos || url[end] != ':') return true;
  return std::ranges::any_of(std::initializer_list<std::string_view>{"http", "https", "mailto", "tel"},
                             [&](std::string_view scheme) { return equal_ignoring_case(url.substr(0, end), scheme); });
}

}  // namespace

Place place_of(Template::Format format, std::string_view before, std::string_view after) {
  if (format == Template::html) return place_in_html(before, after);
  if (format == Template::json) return place_in_json(before);
  return format == Template::csv ? place_in_csv(before, after) : Place::plain;
}

Result<void> write_escaped(std::string& out, Place place, const Slot& slot, const Untrusted& value) {
  if (value.kind() == Untrusted::Kind::list) {
    out += '[';
    for (const Untrusted& item : value.items()) {
      if (&item != value.items().data()) out += ',';
      if (Result<void> written = write_escaped(out, place, slot, item); !written) return written;
    }
    out += ']';
    return {};
  }
  const std::string text = spelled(value);
  const bool is_text = value.kind() == Untrusted::Kind::text;
  if (!is_utf8(text)) return Refusal{slot.name, "encoding", "is not UTF-8"};
  if (place != Place::json_value && place != Place::json_string && text.find('\0') != npos) {
    return Refusal{slot.name, "nul", "holds a NUL"};
  }
  switch (place) {
    case Place::url_whole:
      if (!has_safe_scheme(text))
        return Refusal{slot.name, "scheme", "must be an http, https, mailto or tel URL, or relative"};
      write_html(out, percent_encoded(text, "%:/?#[]@!$&()*+,;="));
      break;
    case Place::url_path: {
      const Result<std::string> encoded = encoded_for_path(text, slot.type == Slot::Type::path);
      if (!encoded) return Refusal{slot.name, encoded.refusal().rule, encoded.refusal().reason};
      out += *encoded;
      break;
    }
    case Place::url_query:
      out += percent_encoded(text, "@");
      break;
    case Place::json_value:
      out += is_text ? "\"" : value.kind() == Untrusted::Kind::null ? "null" : "";
      write_json(out, text);
      out += is_text ? "\"" : "";
      break;
    case Place::json_string:
      write_json(out, text);
      break;
    case Place::csv_cell:
      if (is_text)
        write_csv(out, text);
      else
        out += text;
      break;
    case Place::plain:
      out += text;
      break;
    default:
      write_html(out, text);
  }
  return {};
}

}  // namespace weir
