// HTML, in two steps. First every place that could open a tag is read as one, whatever surrounds it. That finds all
// that any browser could, and clears an ordinary page without building its tree. If something turns up, Gumbo says
// whether it is only quoted in a comment, a text area or an attribute, but is believed only where browsers agree.
#include <gumbo.h>

#include <deque>
#include <memory>

#include "runtime-guard/scan/scanner/elements.hpp"
#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

constexpr std::size_t max_tree_bytes = 256U << 10U;

class Tree {
 public:
  explicit Tree(std::string_view html) {
    options_.max_errors = 0;
    output_ = gumbo_parse_with_options(&options_, html.data(), html.size());
  }
  ~Tree() { gumbo_destroy_output(&options_, output_); }
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  /// Calls `visit` with each element until it returns true, and says whether it did.
  template <class Visit>
  bool any_element(Visit visit) const {
    for (std::vector<const GumboNode*> pending = {output_->root}; !pending.empty();) {
      const GumboNode* node = pending.back();
      pending.pop_back();
      if (node->type != GUMBO_NODE_ELEMENT && node->type != GUMBO_NODE_TEMPLATE) continue;
      const GumboElement& element = node->v.element;
      if (visit(element)) return true;
      for (unsigned i = 0; i < element.children.length; ++i)
        pending.push_back(static_cast<GumboNode*>(element.children.data[i]));
    }
    return false;
  }

 private:
  GumboOptions options_ = kGumboDefaultOptions;
  GumboOutput* output_;
};

std::string decode_references(std::string_view value) {
  std::string html = "<a v=\"";
  for (const char c : value) c == '"' ? html += "&quot;" : html += c;
  html += "\">";
  std::string decoded;
  Tree(html).any_element([&](const GumboElement& element) {
    const GumboAttribute* attribute = gumbo_get_attribute(&element.attributes, "v");
    if (attribute != nullptr) decoded = attribute->value;
    return attribute != nullptr;
  });
  return decoded;
}

/// Whether a reference in the value could change how it is judged.
bool needs_decoding(std::string_view value) {
  if (starts_with_any(value, {"http://", "https://", "#"}) && !contains(value, ";")) return false;
  for (std::size_t at = 0; (at = value.find('&', at)) != npos; ++at) {
    // These stand for characters that no judgement turns on.
    if (!starts_with_any(value.substr(at), {"&amp;", "&quot;", "&nbsp;"}) || scheme_of(value) == "data") return true;
  }
  return false;
}

bool ends_name(char c) { return is_among(c, " \t\n\f\r/>"); }
bool is_html_space(char c) { return is_among(c, " \t\n\f\r"); }

/// Reads the tag whose name starts at `at`, by the standard's tokenizer states, and returns where it ends.
std::size_t read_tag(std::string_view html, std::size_t at, Element& element, std::deque<std::string>& decoded) {
  const auto read_until = [&](auto stop) {
    const std::size_t from = at;
    at = skip_while(html, at, [&](char c) { return !stop(c); });
    return html.substr(from, at - from);
  };
  element.name = lowered(read_until(ends_name));
  element.attributes.clear();
  decoded.clear();
  while ((at = skip_while(html, at, [](char c) { return c != '>' && ends_name(c); })) < html.size() &&
         html[at] != '>') {
    const std::size_t from = at++;
    read_until([](char c) { return c == '=' || ends_name(c); });
    std::string name = lowered(html.substr(from, at - from));
    if (name == "xlink:href") name = "href";
    at = skip_while(html, at, is_html_space);
    std::string_view value;
    if (slice(html, at).starts_with('=')) {
      at = skip_while(html, at + 1, is_html_space);
      if (at < html.size() && (html[at] == '"' || html[at] == '\'')) {
        const std::size_t close = std::min(html.find(html[at], at + 1), html.size());
        value = html.substr(at + 1, close - at - 1);
        at = std::min(close + 1, html.size());
      } else {
        value = read_until([](char c) { return c == '>' || is_html_space(c); });
      }
    }
    if (value.find('&') != npos && needs_decoding(value)) value = decoded.emplace_back(decode_references(value));
    element.attributes.push_back({std::move(name), value});
  }
  return at;
}

/// Constructs that are parsed differently with scripting on, by older or newer browsers, or once a page is
/// serialised and parsed again.
bool browsers_may_disagree(std::string_view html) {
  return contains_any(lowered(html),
                      {"<svg", "<math", "<noscript", "<select", "<template", "<frame", "<xmp", "<noembed", "<noframes",
                       "<plaintext", "<isindex", "<![", "<!--[", "<?", "\x1b", "xlink:"});
}

bool tree_is_active(const Item& item, std::string_view html) {
  return Tree(html).any_element([&](const GumboElement& found) {
    GumboStringPiece name = found.original_tag;
    if (found.tag == GUMBO_TAG_UNKNOWN) gumbo_tag_from_original_text(&name);
    Element element{found.tag == GUMBO_TAG_UNKNOWN ? lowered({name.data, name.length})
                                                   : gumbo_normalized_tagname(found.tag)};
    for (unsigned i = 0; i < found.attributes.length; ++i) {
      const auto* attribute = static_cast<GumboAttribute*>(found.attributes.data[i]);
      element.attributes.push_back({lowered(attribute->name), attribute->value});
    }
    return !why_active(item, element).empty();
  });
}

}  // namespace

void inspect_html(const Item& item, std::string_view text) {
  Element element;
  std::deque<std::string> decoded;
  std::string reason;
  std::size_t bytes_read = 0;
  for (std::size_t at = 0; (at = text.find('<', at)) != npos;) {
    ++at;
    if (at == text.size() || !is_letter(text[at])) continue;
    bytes_read += read_tag(text, at, element, decoded) - at;
    if (bytes_read > 8 * text.size() + (1U << 20U))
      return item.flag(Hazard::uninspectable, "too many of its tags are never closed");
    std::string found = why_active(item, element);
    if (reason.empty()) reason = std::move(found);
    // Excel opens a page that is named like a workbook.
    if (element.has("x:fmla")) item.flag(Hazard::formula, "a table cell has a formula for Excel");
  }
  if (reason.empty()) return;
  if (text.size() > max_tree_bytes || browsers_may_disagree(text) || tree_is_active(item, text)) {
    item.flag(Hazard::script, "it has " + reason);
  }
}

}  // namespace weir::scan
