// Follows the HTML tokenizer as far as a hole. Wherever browsers might disagree with it, the place is unsafe.
#include <algorithm>
#include <cctype>

#include "runtime-guard/mappers/template/places.hpp"

namespace weir {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view spaces = " \t\n\f\r";
constexpr std::string_view name_ends = " \t\n\f\r/>";

bool among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

Place place_in_url(std::string_view before, std::string_view after) {
  // What follows a whole URL must not be able to finish a scheme.
  if (before.empty()) return after.find_first_of("\"'/?#") == 0 ? Place::url_whole : Place::unsafe;
  if (before.starts_with("mailto:") || before.starts_with("tel:")) return Place::url_query;
  for (const std::string_view start : {"https://", "http://", "//"}) {
    if (before.starts_with(start))
      before.remove_prefix(start.size());
    else
      continue;
    if (before.find_first_of("/?#") == npos) return Place::unsafe;
    before.remove_prefix(before.find_first_of("/?#"));
    break;
  }
  const std::size_t settled = before.find_first_of("/?#");
  if (settled == npos || before.find_first_of(":&\\") < settled) return Place::unsafe;
  return before.find_first_of("?#") == npos ? Place::url_path : Place::url_query;
}

Place place_in_attribute(std::string_view tag, std::string_view name, std::string_view before, std::string_view after) {
  if (among(tag, {"script", "style", "base", "meta", "link", "iframe", "object", "embed", "param", "set", "animate"})) {
    return Place::unsafe;
  }
  if ((name == "href" && among(tag, {"a", "area"})) || among(name, {"cite", "poster"}) ||
      (name == "src" && among(tag, {"img", "audio", "video", "source"}))) {
    return place_in_url(before, after);
  }
  // Script libraries evaluate these.
  const bool evaluated = std::ranges::any_of(
      std::initializer_list<std::string_view>{"data-bind", "data-hx-", "data-ng-", "data-on", "data-x-"},
      [&](std::string_view start) { return name.starts_with(start); });
  const bool inert = name.starts_with("aria-") || (name.starts_with("data-") && !evaluated) ||
                     among(name, {"alt", "class", "colspan", "datetime", "dir", "for", "height", "id", "label", "lang",
                                  "max", "min", "name", "placeholder", "rowspan", "title", "value", "width"});
  return inert ? Place::html_attribute : Place::unsafe;
}

/// Passes a tag's attributes and its `>`. If the text ends first, leaves `at` as npos and gives the place there.
Place pass_attributes(std::string_view text, std::size_t& at, std::string_view tag, std::string_view after) {
  while ((at = text.find_first_not_of(" \t\n\f\r/", at)) != npos) {
    if (text[at] == '>') {
      ++at;
      break;
    }
    const std::size_t name_end = text.find_first_of(" \t\n\f\r/>=", at + 1);
    const std::string_view name = text.substr(at, name_end - at);
    at = text.find_first_not_of(spaces, name_end);
    if (at == npos || text[at] != '=') continue;
    at = text.find_first_not_of(spaces, at + 1);
    if (at == npos || (text[at] != '"' && text[at] != '\'')) {
      at = text.find_first_of(" \t\n\f\r>", at);
      continue;
    }
    const std::size_t value = at + 1;
    const char other_quote = text[at] == '"' ? '\'' : '"';
    at = text.find(text[at], value);
    if (at == npos)
      return place_in_attribute(tag, name, text.substr(value), after.starts_with(other_quote) ? "" : after);
    ++at;
  }
  return Place::unsafe;
}

std::size_t find_end_tag(std::string_view text, std::size_t at, std::string_view tag) {
  const std::string wanted = "</" + std::string(tag);
  while ((at = text.find(wanted, at)) != npos && text.find_first_of(name_ends, at + 2) != at + wanted.size()) ++at;
  return at;
}

std::size_t find_comment_end(std::string_view text, std::size_t at) {
  if (text.substr(at).starts_with("<![cdata[")) return npos;
  if (!text.substr(at).starts_with("<!--")) return text.find('>', at);
  return std::min(text.find("-->", at + 2), text.find("--!>", at + 4));
}

}  // namespace

Place place_in_html(std::string_view before, std::string_view after) {
  std::string lowered(before);
  for (char& letter : lowered) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
  const std::string_view text = lowered;
  bool foreign = false;
  for (std::size_t at = 0; (at = text.find('<', at)) != npos;) {
    if (at + 1 == text.size()) return Place::unsafe;
    const bool closing = text[at + 1] == '/';
    const std::size_t name = at + (closing ? 2 : 1);
    if (name == text.size() || text[name] < 'a' || text[name] > 'z') {
      at = closing || text[name] == '!' || text[name] == '?' ? find_comment_end(text, at) : name;
      if (at == npos) return Place::unsafe;
      continue;
    }
    at = text.find_first_of(name_ends, name);
    const std::string_view tag = text.substr(name, at - name);
    if (const Place place = pass_attributes(text, at, tag, after); at == npos) return place;
    if (closing) continue;
    if (tag == "plaintext") return Place::unsafe;
    foreign |= among(tag, {"svg", "math"});
    const bool escapable = among(tag, {"title", "textarea"});
    if (!escapable && !among(tag, {"script", "style", "xmp", "iframe", "noembed", "noframes", "noscript"})) continue;

    const std::size_t end = find_end_tag(text, at, tag);
    const std::string_view content = text.substr(at, end - at);
    const std::size_t last_open = content.rfind('<');
    if (end == npos) return escapable && last_open == npos ? Place::html_text : Place::unsafe;
    // A comment can hide a script's end tag. In SVG, or with scripts off, the content is markup and can too.
    const bool markup = tag == "noscript" || (foreign && tag != "script");
    if (content.find("<!") != npos || (markup && last_open != npos && content.find('>', last_open) == npos)) {
      return Place::unsafe;
    }
    at = end;
  }
  return Place::html_text;
}

}  // namespace weir
