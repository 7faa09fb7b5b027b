// Markdown is rendered, so that code blocks are text and raw HTML and links are judged as a browser would get them.
#include <md4c-html.h>

#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

void inspect_rendering(const Item& item, std::string_view text) {
  struct Rendering {
    std::string html;
    std::size_t limit;
  } rendering{{}, 16 * text.size() + (1U << 20U)};
  const auto append = [](const MD_CHAR* piece, MD_SIZE size, void* into) {
    auto& target = *static_cast<Rendering*>(into);
    if (target.html.size() <= target.limit) target.html.append(piece, size);
  };
  // md4c 0.4 reads past the end of a text that stops inside a link.
  const std::string ended = text.ends_with('\n') ? "" : std::string(text) + '\n';
  if (!ended.empty()) text = ended;
  if (md_html(text.data(), text.size(), append, &rendering, MD_DIALECT_COMMONMARK, 0) != 0 ||
      rendering.html.size() > rendering.limit) {
    return item.flag(Hazard::uninspectable, "the Markdown cannot be rendered");
  }
  inspect_html(item, rendering.html);
}

/// GitHub's tables cut through code spans, which sets their content free; md4c's do not. So make each cell a paragraph.
std::string with_cells_apart(std::string_view text) {
  std::string result;
  std::string block;
  bool is_table = false;
  const auto end_block = [&] {
    for (std::size_t i = 0; i < block.size(); ++i) {
      const bool border = is_table && block[i] == '|' && (i == 0 || block[i - 1] != '\\');
      border ? result += "\n\ncell " : result += block[i];
    }
    block.clear();
    is_table = false;
  };
  for_each_piece(text, '\n', [&](std::string_view line) {
    block.append(line).append("\n");
    is_table = is_table ||
               (line.find_first_not_of("|-:> \t\r") == npos && contains(line, "-") && contains_any(line, {"|", ":"}));
    if (trimmed(line).empty()) end_block();
  });
  end_block();
  return result;
}

}  // namespace

void inspect_markdown(const Item& item, std::string_view text) {
  inspect_rendering(item, text);
  if (contains(text, "|") && contains(text, "`")) {
    if (const std::string split = with_cells_apart(text); split.size() > text.size() + 1)
      inspect_rendering(item, split);
  }

  if (starts_with_any(text, {"---js\n", "---js\r", "---javascript"}))
    item.flag(Hazard::script, "its front matter is JavaScript");
  if (item.is_named({"rmd", "qmd"}) && contains_any(text, {"```{", "``` {", "`r ", "`{"})) {
    item.flag(Hazard::script, "it has code that runs when it is rendered");
  }
  if (item.is_named({"mdx"})) item.flag(Hazard::script, "MDX is compiled and run as JavaScript");
}

}  // namespace weir::scan
