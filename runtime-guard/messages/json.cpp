#include "runtime-guard/messages/json.hpp"

namespace weir {
namespace {

/// The library's parser with a callback could do this, but takes quadratic time on a list of objects.
class Builder {
 public:
  Builder(Json& whole, std::size_t levels, std::size_t values) : next_(&whole), levels_(levels), most_values_(values) {}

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
  bool parse_error(std::size_t at, const std::string&, const Json::exception&) {
    refusal.reason = "is not valid JSON in UTF-8, at byte " + std::to_string(at);
    return false;
  }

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
    if (++values_ <= most_values_) return true;
    refusal = {"", "too-large", "has more than " + std::to_string(most_values_) + " values"};
    return false;
  }

  bool open(Json container) {
    if (!add(std::move(container))) return false;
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
  std::size_t most_values_;
  std::size_t values_ = 0;
};

}  // namespace

Result<Json> parse_json(std::string_view text, std::size_t levels, std::size_t values) {
  Json whole;
  Builder builder(whole, levels, values);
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

}  // namespace weir
