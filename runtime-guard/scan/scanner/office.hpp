// The XML inside office documents: Office Open XML, OpenDocument, and Office 2003's single files.
// Parts are known by their namespaces, since a package may call them anything.
#pragma once

#include "runtime-guard/scan/scanner/elements.hpp"

namespace weir::scan {

class OfficeReader {
 public:
  explicit OfficeReader(const Item& item) : item_(item) {}

  void start(const Element& element);
  void text(std::string_view piece);
  void end();

 private:
  enum class Vocabulary : std::uint8_t { other, sheet, word, slides, relationships, content_types, open_document };
  enum class Gathering : std::uint8_t { nothing, cell_formula, side_formula, field };

  Vocabulary vocabulary_of(std::string_view space);
  void start_sheet(const Element& element);
  void start_word(const Element& element);
  void start_relationship(const Element& element);
  void start_open_document(const Element& element);
  void check_field(std::string_view instruction) const;

  const Item& item_;
  std::string last_space_;
  Vocabulary last_vocabulary_ = Vocabulary::other;
  Gathering gathering_ = Gathering::nothing;
  std::string gathered_;
  std::string cell_;
  int field_depth_ = 0;
};

}  // namespace weir::scan
