#include "runtime-guard/serve/json.hpp"

#include <array>
#include <cstring>

#include "runtime-guard/mappers/filling.hpp"

namespace weir::serve {
namespace {

/// The library's parser with a callback could do this, but takes quadratic time on a list of objects.
class Builder {
 public:
  Builder(Json& whole, std::size_t levels) : next_(&whole), levels_(levels) {}

  Refusal refusal{"", "parse", "is not valid JSON"};

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string&) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  bool binary(Json::binary_t&) { return false; }
  bool start_object(std::size_t) { return open(Json::object()); }
  bool start_array(std::size_t) { return open(Json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) { return false; }

  bool key(std::string& name) {
    const auto [place, added] = open_.back()->get_ref<Json::object_t&>().try_emplace(std::move(name));
    next_ = &place->second;
    if (!added) refusal = {"", "repeated-key", "has an object with the same key twice"};
    return added;
  }

 private:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool open(Json container) {
    add(std::move(container));
    open_.push_back(next_);
    if (open_.size() <= levels_) return true;
    refusal = {"", "too-deep", "nests more than " + std::to_string(levels_) + " levels deep"};
    return false;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json* next_;
  std::vector<Json*> open_;
  std::size_t levels_;
};

}  // namespace

Result<Json> parse_json(std::string_view text, std::size_t levels) {
  Json whole;
  Builder builder(whole, levels);
  // The parser would take a NUL for the end.
  if (text.find('\0') != std::string_view::npos || !Json::sax_parse(text, &builder)) return builder.refusal;
  return whole;
}

std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

const Json& member(const Json& object, std::string_view key) {
  static const Json none;
  const auto found = object.find(key);
  return found == object.end() ? none : *found;
}

std::string text_of(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

// The library's writer took longer over a large output than the sandbox took to produce and scan it.
void append_quoted(std::string& json, std::string_view text) {
  struct Spelling {
    std::array<char, 7> letters;
    std::uint8_t size;
  };
  static const std::array<Spelling, 256> spellings = [] {
    std::array<Spelling, 256> all{};
    for (std::size_t byte = 0; byte < all.size(); ++byte) {
      const std::string letter(1, static_cast<char>(byte));
      const std::string quoted = byte < 0x80 ? dump(letter) : '"' + letter + '"';
      all[byte].size = quoted.copy(all[byte].letters.data(), quoted.size() - 2, 1);
    }
    return all;
  }();
  std::size_t size = 0;
  unsigned bits = 0;
  for (const unsigned char byte : text) {
    size += spellings[byte].size;
    bits |= byte;
  }
  if (bits >= 0x80 && !is_utf8(text)) {
    json += dump(text);
    return;
  }
  const std::size_t start = json.size() + 1;
  // With room for what closes the message, so that a large text is not moved again.
  json.reserve(start + size + 64);
  json.resize(start + size + sizeof(Spelling), '"');
  char* next = json.data() + start;
  for (const unsigned char byte : text) {
    const Spelling spelling = spellings[byte];
    std::memcpy(next, &spelling, sizeof spelling);
    next += spelling.size;
  }
  *next = '"';
  json.resize(start + size + 1);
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

}  // namespace weir::serve
