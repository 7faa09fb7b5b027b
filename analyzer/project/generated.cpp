#include "analyzer/project/generated.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/project/guesses.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::project {
namespace {

using llvm::StringRef;

std::string substitute(StringRef line, const Variables& variables, std::size_t room) {
  std::string text;
  while (!line.empty() && text.size() < room) {
    const std::size_t open = line.starts_with("@") ? 1 : line.starts_with("${") ? 2 : 0;
    const StringRef name = open == 0 ? "" : line.substr(open).take_while(is_word);
    if (!name.empty() && line.substr(open + name.size()).starts_with(open == 1 ? "@" : "}")) {
      text += variables.value(name).value_or(std::string(1, unknown_value));
      line = line.substr(open + name.size() + 1);
    } else {
      text += line.front();
      line = line.drop_front();
    }
  }
  // A line that is only a variable holds declarations, for which a number is no stand-in.
  return StringRef(text).trim() == StringRef(&unknown_value, 1) ? "" : with_placeholders(text);
}

StringRef between(StringRef text, StringRef open, char close) { return text.split(open).second.split(close).first; }

/// The class that uic makes of a form: a pointer for each widget, layout and action.
std::string form_header(StringRef form) {
  const std::string name = between(form, "<class>", '<').str();
  std::string includes = "#pragma once\n#include <QWidget>\n";
  std::string members;
  for (const StringRef element : llvm::split(form, '<')) {
    const StringRef tag = element.take_while(is_word);
    const std::string type = tag == "action" ? "QAction" : between(element, "class=\"", '"').str();
    const std::string member = between(element, "name=\"", '"').str();
    if (!among("widget layout action", tag) || type.empty() || member.empty() || member == name) continue;
    includes += type.starts_with('Q') ? "#include <" + type + ">\n" : "class " + type + ";\n";
    members += (llvm::Twine("  ") + type + "* " + member + ";\n").str();
  }
  return includes + "class Ui_" + name + " {\n public:\n" + members +
         "  void setupUi(QWidget*);\n  void retranslateUi(QWidget*);\n};\nnamespace Ui {\nclass " + name +
         " : public Ui_" + name + " {};\n}\n";
}

}  // namespace

std::string configure(StringRef text, const Variables& variables) {
  std::string header;
  for (const StringRef line : llvm::split(text, '\n')) {
    if (header.size() > max_file_bytes) break;
    const std::string filled = substitute(line, variables, max_file_bytes - header.size());
    StringRef rest = StringRef(filled).trim();
    const StringRef keyword = rest.consume_front("#") ? rest.ltrim().take_while(is_word) : "";
    rest = rest.ltrim().substr(keyword.size()).ltrim();
    const StringRef name = rest.take_while(is_word);
    if (keyword == "cmakedefine01") {
      header += "#define " + name.str() + (variables.is_on(name) ? " 1" : " 0");
    } else if (keyword != "cmakedefine" && keyword != "mesondefine") {
      header += filled;
    } else if (variables.is_on(name)) {
      header += "#define " + rest.str() + (keyword == "mesondefine" ? " 1" : "");
    }
    header += '\n';
  }
  return header;
}

std::string export_header(StringRef macro) {
  StringRef base = macro;
  base.consume_back("_EXPORT");
  std::string header = "#pragma once\n#define " + macro.str() + "\n";
  for (const char* suffix : {"_NO_EXPORT", "_DEPRECATED", "_DEPRECATED_EXPORT"}) {
    header += "#define " + base.str() + suffix + "\n";
  }
  return header;
}

void generate_leftovers(Tree& tree) {
  const auto no_value = [](StringRef) { return std::optional<std::string>(); };
  const auto is_on = [](StringRef name) {
    return names_feature(name) && !names_other_system(name) && !names_unwanted(name);
  };
  for (std::size_t index = 0, count = tree.files().size(); index < count; ++index) {
    File& file = tree.files()[index];
    const auto [stem, extension] = StringRef(file.path).rsplit('.');
    if (extension == "ui") {
      const std::string header = "ui_" + name_of(stem).str() + ".h";
      tree.add_generated(path_in(folder_of(stem), header), form_header(tree.read(file)));
    } else if (among("in cmake cmakein meson", extension) && among("h hpp hh hxx", stem.rsplit('.').second) &&
               tree.ending_with(name_of(stem)).empty()) {
      tree.add_generated(stem, configure(tree.read(file), {no_value, is_on}));
    }
  }
}

bool is_moc_output(StringRef name) {
  return name.ends_with(".moc") || (name_of(name).starts_with("moc_") && name.ends_with(".cpp"));
}

}  // namespace weir::project
