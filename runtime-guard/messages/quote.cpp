// The library's writer took longer over a large output than the sandbox took to produce and scan it.
#include "runtime-guard/messages/quote.hpp"

#include <array>
#include <cstring>

#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/messages/json.hpp"

namespace weir {
namespace {

struct Spelling {
  std::array<char, 7> letters;
  std::uint8_t size;
};

constexpr auto spellings = [] {
  std::array<Spelling, 256> all{};
  constexpr std::string_view digits = "0123456789abcdef";
  for (unsigned byte = 0; byte < all.size(); ++byte) {
    all[byte] = byte < ' ' ? Spelling{{'\\', 'u', '0', '0', digits[byte >> 4U], digits[byte & 15U]}, 6}
                           : Spelling{{static_cast<char>(byte)}, 1};
  }
  for (const std::string_view pair : {"\"\"", "\\\\", "\bb", "\ff", "\nn", "\rr", "\tt"})
    all[pair[0]] = {{'\\', pair[1]}, 2};
  return all;
}();

constexpr std::uint64_t each_byte = 0x0101010101010101;

/// Subtracting sets the top bit of a byte that was smaller.
bool needs_escape(std::uint64_t word) {
  const std::uint64_t borrowed =
      (word - each_byte * ' ') | ((word ^ each_byte * '"') - each_byte) | ((word ^ each_byte * '\\') - each_byte);
  return (borrowed & ~word & each_byte * 0x80) != 0;
}

/// Writes a whole Spelling, of which only the start counts.
char* spell(char byte, char* out) {
  const Spelling& spelling = spellings[static_cast<unsigned char>(byte)];
  const std::size_t size = spelling.size;
  std::memcpy(out, &spelling, sizeof spelling);
  return out + size;
}

/// Returns whether it was all ASCII.
bool append_escaped(std::string& json, std::string_view text) {
  constexpr std::size_t piece_bytes = 2048;
  std::array<char, 6 * piece_bytes + sizeof(Spelling)> escaped;
  std::uint64_t bits = 0;
  while (!text.empty()) {
    std::string_view piece = text.substr(0, piece_bytes);
    text.remove_prefix(piece.size());
    char* out = escaped.data();
    for (std::uint64_t word = 0; piece.size() >= sizeof word; piece.remove_prefix(sizeof word)) {
      std::memcpy(&word, piece.data(), sizeof word);
      bits |= word;
      if (needs_escape(word)) {
        for (std::size_t i = 0; i < sizeof word; ++i) out = spell(piece[i], out);
      } else {
        std::memcpy(out, &word, sizeof word);
        out += sizeof word;
      }
    }
    for (const char byte : piece) {
      bits |= static_cast<unsigned char>(byte);
      out = spell(byte, out);
    }
    json.append(escaped.data(), out - escaped.data());
  }
  return (bits & each_byte * 0x80) == 0;
}

}  // namespace

void append_quoted(std::string& json, std::string_view text) {
  const std::size_t start = json.size();
  // With room for usual escapes and for what closes the message, so that a large text is not moved again.
  json.reserve(start + text.size() + text.size() / 4 + 64);
  json += '"';
  if (append_escaped(json, text) || is_utf8(text)) {
    json += '"';
  } else {
    json.replace(start, std::string::npos, dump(text));
  }
}

std::string quote(std::string_view text) {
  std::string json;
  append_quoted(json, text);
  return json;
}

std::string to_json(const Untrusted& value) {
  switch (value.kind()) {
    case Untrusted::Kind::text:
      return quote(value.unchecked_text());
    case Untrusted::Kind::number:
      return dump(UntrustedAccess::number(value));
    case Untrusted::Kind::boolean:
    case Untrusted::Kind::integer:
      return spelled(value);
    case Untrusted::Kind::list: {
      std::string list;
      for (const Untrusted& item : value.items()) list.append(list.empty() ? "" : ",").append(to_json(item));
      return "[" + list + "]";
    }
    default:
      return "null";
  }
}

}  // namespace weir
