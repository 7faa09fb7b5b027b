#include "analyzer/findings/source_text.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

#include "analyzer/project/json_io.hpp"

namespace weir::findings {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// The length of `text` up to and including `closer`, which is looked for from `start`.
std::size_t length_through(std::string_view text, std::string_view closer, std::size_t start) {
  const std::size_t found = text.find(closer, start);
  return found == npos ? text.size() : found + closer.size();
}

std::size_t quoted_length(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text[0] || text[i] == '\n') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

Piece first_piece(std::string_view text) {
  using enum Piece::Kind;
  if (text.starts_with("//")) return {comment, text.substr(0, text.find_first_of("\r\n"))};
  if (text.starts_with("/*")) return {comment, text.substr(0, length_through(text, "*/", 2))};
  if (text[0] == '"' || text[0] == '\'') return {literal, text.substr(0, quoted_length(text))};
  // A quote inside a number separates its digits.
  const auto in_word = [&](char c) { return llvm::isAlnum(c) || c == '_' || (c == '\'' && llvm::isDigit(text[0])); };
  const std::string_view word = text.substr(0, std::ranges::find_if_not(text, in_word) - text.begin());
  const std::string_view rest = text.substr(word.size());
  if (word.ends_with('R') && word.size() <= 3 && rest.starts_with('"')) {
    if (const std::size_t open = rest.substr(0, 18).find('('); open != npos) {
      const std::string closer = ")" + std::string(rest.substr(1, open - 1)) + "\"";
      return {literal, text.substr(0, length_through(text, closer, word.size() + open))};
    }
  }
  return {code, word.empty() ? text.substr(0, 1) : word};
}

}  // namespace

SourceText::SourceText(std::filesystem::path root, project::Buffers overlay)
    : root_(std::move(root)), overlay_(std::move(overlay)) {}

std::string_view SourceText::whole(ir::Name file) const {
  const auto [known, added] = texts_.try_emplace(file);
  if (!added) return known->second;
  const std::string path = (root_ / ir::text_of(file).str()).lexically_normal();
  std::error_code missing;
  if (const auto unsaved = overlay_.find(path); unsaved != overlay_.end()) {
    known->second = unsaved->second;
  } else if (std::filesystem::is_regular_file(path, missing)) {
    if (const auto buffer = llvm::MemoryBuffer::getFile(path)) known->second = (*buffer)->getBuffer();
  }
  return known->second;
}

const std::vector<std::size_t>& SourceText::line_starts(ir::Name file) const {
  std::vector<std::size_t>& starts = line_starts_[file];
  if (!starts.empty()) return starts;
  const std::string_view text = whole(file);
  starts.push_back(0);
  for (std::size_t i = 0; i < text.size(); ++i) {
    // As in Clang, a lone carriage return ends a line.
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))) starts.push_back(i + 1);
  }
  return starts;
}

std::size_t SourceText::offset(ir::Name file, std::uint32_t line, std::uint32_t column) const {
  const std::vector<std::size_t>& starts = line_starts(file);
  const std::size_t size = whole(file).size();
  return line == 0 || line > starts.size() ? size : std::min(size, starts[line - 1] + std::max(column, 1U) - 1);
}

ir::Position SourceText::position(ir::Name file, std::size_t offset) const {
  const std::vector<std::size_t>& starts = line_starts(file);
  const std::uint32_t line = std::ranges::upper_bound(starts, offset) - starts.begin();
  return {file, line, static_cast<std::uint32_t>(offset - starts[line - 1] + 1)};
}

std::string_view SourceText::line(ir::Name file, std::uint32_t number) const {
  const std::string_view rest = whole(file).substr(offset(file, number, 1));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string_view SourceText::at(const ir::Position& position) const {
  const std::size_t start = offset(position.file, position.line, position.column);
  if (position.end_line < position.line) return {};
  const std::size_t end = offset(position.file, position.end_line, position.end_column);
  return whole(position.file).substr(start, std::max(start, end) - start);
}

std::uint32_t SourceText::utf16_column(ir::Name file, std::uint32_t line, std::uint32_t column) const {
  llvm::StringRef before = this->line(file, line).substr(0, std::max(column, 1U) - 1);
  if (before.empty()) return std::max(column, 1U);
  if (line == 1) before.consume_front("\xEF\xBB\xBF");
  llvm::SmallVector<llvm::UTF16, 128> units;
  llvm::convertUTF8ToUTF16String(project::valid_utf8(before), units);
  return units.size() + 1;
}

std::vector<Piece> split_code(std::string_view text) {
  std::vector<Piece> pieces;
  while (!text.empty()) {
    const Piece piece = first_piece(text);
    if (piece.kind == Piece::Kind::code && !pieces.empty() && pieces.back().kind == Piece::Kind::code) {
      pieces.back().text = {pieces.back().text.data(), pieces.back().text.size() + piece.text.size()};
    } else {
      pieces.push_back(piece);
    }
    text.remove_prefix(piece.text.size());
  }
  return pieces;
}

std::string without_layout(std::string_view code) {
  std::string result;
  for (Piece piece : split_code(code)) {
    if (piece.kind == Piece::Kind::comment) continue;
    if (piece.text.starts_with('"') && result.ends_with('"')) {
      result.pop_back();
      piece.text.remove_prefix(1);
    }
    std::ranges::copy_if(piece.text, std::back_inserter(result), [&](char c) {
      return piece.kind == Piece::Kind::literal ? c != '\r' : !llvm::isSpace(c) && c != '\\';
    });
  }
  return result;
}

}  // namespace weir::findings
