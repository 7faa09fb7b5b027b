// Notebooks and package manifests. A notebook's code cells wait for a person to run them; what counts here is what
// runs when it is opened.
#include <nlohmann/json.hpp>

#include "runtime-guard/scan/scanner/elements.hpp"
#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

using Json = nlohmann::json;

const Json& member(const Json& object, const char* key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

/// Notebooks store text as a string or as a list of lines.
std::string text_of(const Json& value) {
  std::string text;
  for (const Json& line : value) {
    if (line.is_string()) text += line.get_ref<const std::string&>();
  }
  return text;
}

/// One result in several media types. The oldest notebooks name the types by single words.
void inspect_bundle(const Item& cell, const Json& bundle) {
  if (!bundle.is_object()) return;
  for (const auto& [key, value] : bundle.items()) {
    const std::string type = lowered(key);
    const std::string content = text_of(value);
    const std::string_view name = name_for_media_type(type);
    if (contains_any(type, {"javascript", "ecmascript", "bokehjs_load", "holoviews_load"})) {
      cell.flag(Hazard::script, "it has an output of JavaScript");
    } else if (name == "data.html") {
      inspect_html(cell, content);
    } else if (name == "data.md") {
      inspect_markdown(cell, content);
    } else if (name == "data.svg" && trimmed(content).starts_with('<')) {
      inspect(cell.part("", name, content));
    } else if (type.starts_with("image/") || type == "application/pdf") {
      inspect(cell.part("", name, decode_base64(content)));
      continue;
    }
    inspect_credentials(cell, content);
  }
}

void inspect_cells(const Item& item, const Json& cells) {
  std::size_t number = 0;
  for (const Json& cell : cells) {
    const Item part = item.part("cell " + std::to_string(++number), "", "");
    const std::string source = text_of(member(cell, "source"));
    inspect_credentials(part, source);
    if (member(cell, "cell_type") == "raw") {
      inspect_html(part, source);  // nbconvert copies it into the page.
    } else if (member(cell, "cell_type") != "code") {
      inspect_markdown(part, source);
    }
    if (member(member(cell, "metadata"), "init_cell") == true)
      part.flag(Hazard::script, "it is marked to run on opening");
    for (const Json& attachment : member(cell, "attachments")) inspect_bundle(part, attachment);
    for (const Json& output : member(cell, "outputs")) {
      inspect_bundle(part, output);
      inspect_bundle(part, member(output, "data"));
    }
  }
}

void inspect_notebook(const Item& item, const Json& notebook) {
  inspect_cells(item, member(notebook, "cells"));
  for (const Json& sheet : member(notebook, "worksheets")) inspect_cells(item, member(sheet, "cells"));
  // Widgets are redrawn from saved state, which can hold HTML and whole modules.
  const Json& widgets = member(member(notebook, "metadata"), "widgets");
  for (const Json& widget : member(member(widgets, "application/vnd.jupyter.widget-state+json"), "state")) {
    const Json& state = member(widget, "state");
    if (state.contains("_esm")) item.flag(Hazard::script, "a saved widget holds JavaScript");
    inspect_html(item, text_of(member(state, "value")));
    for (const Json& output : member(state, "outputs")) inspect_bundle(item, member(output, "data"));
  }
}

void inspect_manifest(const Item& item, const Json& manifest) {
  const Json& scripts = member(manifest, "scripts");
  if (!scripts.is_object()) return;
  for (const auto& [name, command] : scripts.items()) {
    const bool npm = is_one_of(
        name, {"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare", "prepack",
               "postpack", "dependencies", "preuninstall", "uninstall", "postuninstall", "pnpm:devPreinstall"});
    const bool composer = item.leaf() == "composer.json" && starts_with_any(name, {"pre-", "post-", "init", "command"});
    if (npm || composer) item.flag(Hazard::auto_run, "its script " + excerpt(name) + " runs on install");
  }
}

}  // namespace

void inspect_json(const Item& item, std::string_view text) {
  const bool manifest = is_one_of(item.leaf(), {"package.json", "composer.json"});
  const bool named = manifest || item.is_named({"ipynb"});
  if (!named && !(trimmed(text).starts_with('{') && contains(text, "\"cell_type\""))) return;
  const Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) {
    if (named) item.flag(Hazard::uninspectable, "it is not valid JSON");
  } else if (manifest) {
    inspect_manifest(item, json);
  } else {
    inspect_notebook(item, json);
  }
}

}  // namespace weir::scan
