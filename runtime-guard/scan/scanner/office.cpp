#include "runtime-guard/scan/scanner/office.hpp"

#include "runtime-guard/scan/scanner/formats.hpp"
#include "runtime-guard/scan/scanner/formula.hpp"

namespace weir::scan {

OfficeReader::Vocabulary OfficeReader::vocabulary_of(std::string_view space) {
  if (space == last_space_) return last_vocabulary_;
  last_space_ = space;
  return last_vocabulary_ = contains_any(space, {"/spreadsheetml/", "/office/excel/", "office:spreadsheet"})
                                ? Vocabulary::sheet
                            : contains_any(space, {"/wordprocessingml/", "/wordml"})       ? Vocabulary::word
                            : contains(space, "/drawingml/")                               ? Vocabulary::slides
                            : space.ends_with("/relationships")                            ? Vocabulary::relationships
                            : space.ends_with("/content-types")                            ? Vocabulary::content_types
                            : contains_any(space, {":opendocument:", "//openoffice.org/"}) ? Vocabulary::open_document
                                                                                           : Vocabulary::other;
}

void OfficeReader::start(const Element& element) {
  switch (vocabulary_of(element.space)) {
    case Vocabulary::sheet:
      return start_sheet(element);
    case Vocabulary::word:
      return start_word(element);
    case Vocabulary::relationships:
      return start_relationship(element);
    case Vocabulary::open_document:
      return start_open_document(element);
    case Vocabulary::slides:
      if (contains_any(lowered(element["action"]), {"ppaction://program", "ppaction://macro", "ppaction://ole"})) {
        item_.flag(Hazard::macro, "a shape starts a program or a macro");
      }
      return;
    case Vocabulary::content_types:
      if (contains_any(lowered(element["contenttype"]), {"vbaproject", "macrosheet"}) && element.has("partname")) {
        item_.flag(Hazard::macro, "the part " + excerpt(element["partname"]) + " holds macros");
      }
      return;
    case Vocabulary::other:
      return;
  }
}

void OfficeReader::start_sheet(const Element& element) {
  const std::string_view name = element.name;
  if (name == "c") {
    cell_ = element["r"];
    return;
  }
  if (name == "v" || name == "row") return;
  const bool extension = element.space.ends_with("/2006/main") && contains(element.space, "/office/excel/");
  if (name == "f" && !extension) {
    gathering_ = Gathering::cell_formula;
  } else if (is_one_of(name, {"f", "definedname", "formula", "formula1", "formula2", "calculatedcolumnformula"})) {
    gathering_ = Gathering::side_formula;
  }
  if (name == "cell" && element.has("formula")) flag_formula(item_, "a cell", element["formula"]);
  if (name == "definedname" && contains_any(lowered(element["name"]), {"auto_open", "auto_close", "auto_activate"})) {
    item_.flag(Hazard::macro, "the name " + excerpt(element["name"]) + " runs a macro");
  }
  if (name == "macrosheet") item_.flag(Hazard::macro, "it is an Excel 4 macro sheet");
  if (is_one_of(name, {"ddelink", "olelink", "connection"})) {
    item_.flag(Hazard::macro, "it draws data from another program or a server");
  }
}

void OfficeReader::start_word(const Element& element) {
  if (element.name == "instrtext") gathering_ = Gathering::field;
  if (element.name == "fldsimple") check_field(element["instr"]);
  if (element.name == "docsuppdata") item_.flag(Hazard::macro, "it holds a VBA project");
  if (element.name == "fldchar") {
    // An instruction may be spread over many runs, and over fields nested in it.
    const std::string_view type = element["fldchartype"];
    if (type == "begin" && field_depth_++ == 0) gathered_.clear();
    if (type == "end" && field_depth_ > 0) --field_depth_;
    gathered_ += ' ';
  }
}

void OfficeReader::check_field(std::string_view instruction) const {
  std::string words = lowered(instruction);
  std::replace_if(words.begin(), words.end(), [](char c) { return is_space(c) || c == '"'; }, ' ');
  const std::string_view start = trimmed(words);
  // QUOTE spells another instruction in character codes.
  if (starts_with_any(start, {"dde", "includetext", "include ", "link ", "macrobutton", "database"}) ||
      contains_any(start, {" ddeauto", " dde ", "quote "})) {
    item_.flag(Hazard::macro, "it has the field " + excerpt(trimmed(instruction)));
  }
}

void OfficeReader::start_relationship(const Element& element) {
  const std::string type = lowered(after_last(element["type"], '/'));
  const std::string_view target = element["target"];
  if (is_one_of(type, {"vbaproject", "xlmacrosheet", "xlintlmacrosheet", "oleobject", "control", "activexcontrolbinary",
                       "webextension"})) {
    item_.flag(Hazard::macro, "it loads macros or an embedded object from " + excerpt(target));
  } else if (lowered(element["targetmode"]) == "external") {
    const std::string scheme = scheme_of(target);
    // Word records the local template of every document by its bare name or its path on the author's disk.
    const bool local_template =
        type == "attachedtemplate" && (starts_like(target, "file:///c:") || target.find_first_of(":/\\%") == npos);
    const bool web_image = type == "image" && is_one_of(scheme, {"http", "https"});
    if (type != "hyperlink" && !local_template && !web_image)
      item_.flag(Hazard::macro, "it loads " + excerpt(target) + " when it is opened");
    if (const std::string reason = why_active_url(item_, target); !reason.empty())
      item_.flag(Hazard::script, "it links to " + reason);
  } else if (is_one_of(type, {"worksheet", "officedocument"}) && !lowered(target).ends_with(".xml")) {
    item_.flag(Hazard::uninspectable, "the part " + excerpt(target) + " is not XML; save it as .xlsx");
  }
}

void OfficeReader::start_open_document(const Element& element) {
  const std::string_view name = element.name;
  if (name.ends_with("table-cell") && element.has("formula")) flag_formula(item_, "a cell", element["formula"]);
  for (const Attribute& attribute : element.attributes) {
    if (is_one_of(attribute.name, {"expression", "condition"}) && reaches_outside(attribute.value)) {
      flag_formula(item_, "a name or rule", attribute.value);
    }
  }
  // LibreOffice writes an empty list of libraries into flat files.
  const bool script = name == "script" && !contains(element.space, ":office:") && !element.space.ends_with("/office");
  if (script || is_one_of(name, {"module", "source-code", "event-listener", "execute-macro"})) {
    item_.flag(Hazard::macro, "it holds or starts a macro");
  }
  if (name.starts_with("dde-") || is_one_of(name, {"applet", "plugin", "floating-frame", "object-ole", "table-source",
                                                   "cell-range-source", "section-source"})) {
    item_.flag(Hazard::macro, "it loads outside content through <" + element.name + ">");
  }
  const std::string_view target = element["href"];
  if (name == "object" && (!scheme_of(target).empty() || starts_with_any(target, {"/", "../"}))) {
    item_.flag(Hazard::macro, "it loads " + excerpt(target) + " when it is opened");
  }
  if (const std::string reason = why_active_url(item_, target); !reason.empty())
    item_.flag(Hazard::macro, "it links to " + reason);
  if (name == "file-entry" && element["full-path"].starts_with("Scripts/"))
    item_.flag(Hazard::macro, "it holds a script");
  if (name == "encryption-data") item_.flag(Hazard::uninspectable, "it is encrypted");
}

void OfficeReader::text(std::string_view piece) {
  if (gathering_ != Gathering::nothing) gathered_ += piece;
}

void OfficeReader::end() {
  if (gathering_ == Gathering::field) {
    check_field(gathered_);
  } else if (gathering_ != Gathering::nothing) {
    if (gathering_ == Gathering::cell_formula) {
      flag_formula(item_, cell_.empty() ? "a cell" : "cell " + cell_, "=" + gathered_);
    } else if (reaches_outside(gathered_)) {
      flag_formula(item_, "a name or rule", "=" + gathered_);
    }
    gathered_.clear();
  }
  gathering_ = Gathering::nothing;
}

void inspect_document_text(const Item& item, std::string_view text) {
  if (text.starts_with("{\\rt") &&
      contains_any(lowered(text), {"\\objdata", "\\objupdate", "\\objautlink", "\\*\\template", "ddeauto"})) {
    item.flag(Hazard::macro, "it is RTF with an embedded or linked object");
  }
  if ((text.starts_with("ID;P") && contains(text, ";E")) || item.is_named({"iqy", "dqy", "oqy", "rqy"})) {
    item.flag(Hazard::macro, "it has formulas or a query that Excel would run");
  }
  if (text.starts_with("%!") && contains_any(text, {"%pipe%", ".forceput", "deletefile", "renamefile", "/OutputFile",
                                                    "(w) file", "(r) file", "(a) file"})) {
    item.flag(Hazard::script, "it is PostScript that uses files or pipes");
  }
  if (item.is_named({"mht", "mhtml", "eml"}) || (starts_like(text, "mime-version:") && contains(text, "boundary="))) {
    item.flag(Hazard::uninspectable, "it is a MIME message, whose parts the scan does not decode");
  }
}

}  // namespace weir::scan
