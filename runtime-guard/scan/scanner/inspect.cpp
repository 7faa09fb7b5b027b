// Chooses inspectors. A consumer may go by the name or by the content, and one file can be valid in two formats, so
// every reading that applies is tried.
#include <iconv.h>

#include "runtime-guard/scan/scanner/formats.hpp"
#include "runtime-guard/scan/text.hpp"

namespace weir::scan {
namespace {

using namespace std::string_view_literals;

const Words html_names = {"html", "htm", "shtml", "xhtml", "xht"};
const Words xml_names = {"xml", "svg", "xsl", "xslt", "xhtml", "xht", "rels", "fods", "fodt", "fodp", "rss", "atom"};
const Words markdown_names = {"md", "markdown", "mdown", "mkd", "mkdn", "mdx", "rmd", "qmd"};
const Words data_names = {"txt",    "text", "log", "csv",  "tsv",   "tab", "psv", "json", "jsonl",
                          "ndjson", "yaml", "yml", "toml", "ipynb", "rst", "tex", "css",  "ini"};

bool has_text_name(const Item& item) {
  return item.is_named(html_names) || item.is_named(xml_names) || item.is_named(markdown_names) ||
         item.is_named(data_names);
}

/// Empty for anything but UTF-16 and UTF-32.
std::string_view wide_encoding(std::string_view data) {
  if (starts_with_any(data, {"\xff\xfe\0\0"sv, "\0\0\xfe\xff"sv})) return "UTF-32";
  if (starts_with_any(data, {"\xff\xfe", "\xfe\xff"})) return "UTF-16";
  // XML parsers and spreadsheets also recognise UTF-16 that has no mark, by its first characters.
  const auto is_ascii = [&](std::size_t at, std::size_t zero) {
    return data[zero] == 0 && (data[at] >= ' ' || is_space(data[at]));
  };
  if (data.size() >= 4 && is_ascii(0, 1) && is_ascii(2, 3)) return "UTF-16LE";
  if (data.size() >= 4 && is_ascii(1, 0) && is_ascii(3, 2)) return "UTF-16BE";
  return "";
}

std::optional<std::string> to_utf8(std::string_view data, std::string_view encoding) {
  iconv_t converter = iconv_open("UTF-8", std::string(encoding).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(data.size() / 2 * 3 + 4, '\0');
  char* in = const_cast<char*>(data.data());
  char* out = text.data();
  std::size_t in_left = data.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

void inspect_markup(const Item& item, std::string_view text, bool recoded) {
  const std::string_view start = trimmed(text);
  const bool tagged = start.size() > 1 && start[0] == '<' && start[1] != ' ';
  const bool claims_xml = item.is_named(xml_names) || start.starts_with("<?xml");
  bool as_html = item.is_named(html_names);
  if (!start.empty() && (claims_xml || tagged)) {
    const XmlOutcome xml = inspect_xml(item, start, recoded);
    if (!xml.error.empty() && claims_xml && !item.is_named({"html", "htm"})) {
      item.flag(Hazard::uninspectable, "it is not well-formed XML: " + xml.error);
    }
    // An SVG image is often pasted into a page, where the rules of HTML apply to it. Markdown has its own reading.
    const bool page = !claims_xml || !xml.error.empty() || is_one_of(xml.root, {"html", "svg"});
    as_html = as_html || (page && !item.is_named(markdown_names));
  }
  // These pass a raw block on to the page that is made from them.
  as_html = as_html || (item.is_named({"rst", "rest"}) && contains(text, "raw::")) ||
            (item.is_named({"adoc", "asciidoc"}) && contains_any(text, {"+++", "pass:"}));
  if (item.is_named({"shtml", "shtm", "stm"}) && contains(text, "<!--#")) {
    item.flag(Hazard::script, "it has a directive that a web server runs");
  }
  if (as_html) inspect_html(item, text);
  if (item.is_named(markdown_names)) inspect_markdown(item, text);
}

void inspect_text(const Item& item, std::string_view text, bool recoded) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  inspect_plain_text(item, text);
  if ((is_one_of(item.leaf(), {".netrc", "_netrc"}) && contains(text, "password")) ||
      (item.leaf() == ".pgpass" && contains(text, ":"))) {
    item.flag(Hazard::credential, "it is a file of passwords");
  }
  inspect_auto_run_text(item, text);
  inspect_serialised_text(item, text);
  inspect_document_text(item, text);
  inspect_markup(item, text, recoded);
  inspect_json(item, text);
  inspect_delimited(item, text);
}

}  // namespace

void inspect_plain_text(const Item& item, std::string_view text) {
  for (const ScanFinding& finding : scan_text(text, "")) item.flag(finding.hazard, finding.reason);
}

void inspect_credentials(const Item& item, std::string_view bytes) {
  find_credentials(bytes, [&](const TextSpan& span) { item.flag(span.hazard, "it holds " + std::string(span.what)); });
}

void inspect(const Item& item) {
  // Expat and md4c count in 32 bits.
  if (item.data.size() > 1U << 30U) return item.flag(Hazard::uninspectable, "no file over 1 GiB can be inspected");
  inspect_auto_run_name(item);
  const bool program = inspect_program(item);
  const bool pickle = inspect_pickle(item);
  const bool archive = inspect_archive(item);
  const bool pdf = inspect_pdf(item);
  const bool known = program || pickle || archive || pdf || inspect_compound_document(item) || is_inert_binary(item);

  const std::string_view encoding = wide_encoding(item.data);
  const auto recoded = encoding.empty() ? std::nullopt : to_utf8(item.data, encoding);
  const std::string_view text = recoded ? *recoded : item.data;
  const bool binary = text.find('\0') != npos;
  // Compressed data need not hold a zero byte, and is still not text.
  const bool packed =
      (archive || pdf) && std::any_of(text.begin(), text.end(), [](char c) { return c > 0 && c < '\a'; });
  const bool as_text = has_text_name(item) || (!binary && !packed);
  if (as_text) inspect_text(item, text, recoded.has_value());
  if (!as_text || recoded) {
    if (!archive) inspect_credentials(item, item.data);
    // Any binary data holds escapes by chance, but not this one.
    if (contains(item.data, "\x1b]52;")) item.flag(Hazard::terminal_escape, "it holds a command to set the clipboard");
  }
  if (binary && !known) item.flag(Hazard::uninspectable, "it is binary data of no format that the scan knows");

  // A shell runs any text that is marked executable. Data from a Windows drive is marked so by accident.
  if ((item.mode & 0111U) != 0 && !binary && !pdf && !has_text_name(item) && !trimmed(text).empty()) {
    item.flag(Hazard::executable, "it is text with permission to execute");
  }
}

}  // namespace weir::scan
