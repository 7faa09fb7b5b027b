// The text of scanned files, for excerpts, columns and comments.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/ir/ir.hpp"
#include "analyzer/project/project.hpp"

namespace weir::findings {

/// Reads each file once, when it is first asked for. A file that cannot be read is empty. Not thread-safe.
class SourceText {
 public:
  SourceText() = default;
  SourceText(std::filesystem::path root, project::Buffers overlay);

  std::string_view whole(ir::Name file) const;
  /// Without its line ending; empty past the end of the file.
  std::string_view line(ir::Name file, std::uint32_t number) const;
  /// The byte offset of a line and column, at most the size of the file.
  std::size_t offset(ir::Name file, std::uint32_t line, std::uint32_t column) const;
  ir::Position position(ir::Name file, std::size_t offset) const;
  std::string_view at(const ir::Position& position) const;
  /// A byte column as SARIF and editors count it, in UTF-16 code units from 1.
  std::uint32_t utf16_column(ir::Name file, std::uint32_t line, std::uint32_t column) const;

 private:
  const std::vector<std::size_t>& line_starts(ir::Name file) const;

  std::filesystem::path root_;
  project::Buffers overlay_;
  mutable std::map<ir::Name, std::string> texts_;
  mutable std::map<ir::Name, std::vector<std::size_t>> line_starts_;
};

/// A run of C or C++ text. Only comments and literals are told apart from the rest.
struct Piece {
  enum class Kind : std::uint8_t { code, comment, literal };
  Kind kind = Kind::code;
  std::string_view text;
};

std::vector<Piece> split_code(std::string_view text);

/// The text less all that a formatter may change: white space, comments and the breaks between adjacent literals.
std::string without_layout(std::string_view code);

}  // namespace weir::findings
