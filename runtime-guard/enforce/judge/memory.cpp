#include "runtime-guard/enforce/judge/memory.hpp"

#include <algorithm>

#include "runtime-guard/enforce/judge/text.hpp"

namespace weir::enforcement {
namespace {

constexpr std::size_t most_origins = 8;
/// A text that ends with this much of a string is taken to hold it, cut short by a fixed buffer.
constexpr std::size_t least_cut = 48;
/// Longer strings are looked up by this much of their start, which bounds the cost of text that repeats itself.
constexpr std::size_t head_bytes = 128;
/// Steps in one search, each of about a nanosecond.
constexpr std::size_t most_work = 1U << 29U;

std::uint32_t extend(std::uint32_t hash, char byte) {
  return (hash + static_cast<unsigned char>(byte) + 1) * 0x9E3779B1U;
}

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) {
    return is_word_byte(byte) || std::string_view("-./:,+@").find(byte) != std::string::npos;
  });
}

bool splits_word(std::string_view text, std::size_t at) {
  return at > 0 && at < text.size() && is_word_byte(text[at - 1]) && is_word_byte(text[at]);
}

}  // namespace

bool Needle::in_flight() const {
  return std::ranges::any_of(origins, [](const Origin& origin) { return origin.call->in_flight; });
}

void Memory::note_start(std::string_view text) {
  std::uint32_t hash = 0;
  for (const char byte : text.substr(0, 3)) hash = extend(hash, byte);
  starts_.set(hash >> 14U);
}

void Memory::add(std::string_view text, Form form, const Origin& origin) {
  if (text.empty()) return;
  ++additions_;
  if (const auto known = sorted_.find(text); known != sorted_.end()) {
    by_age_.splice(by_age_.end(), by_age_, known->second);
  } else {
    by_age_.push_back({std::string(text), is_plain(text)});
    sorted_.emplace(by_age_.back().text, std::prev(by_age_.end()));
    bytes_ += text.size();
    note_start(text);
  }
  Needle& needle = by_age_.back();
  needle.forms |= 1U << static_cast<unsigned>(form);
  needle.passed = false;
  std::erase_if(needle.origins, [&](const Origin& old) {
    return (old.call == origin.call || !old.call->in_flight) && old.call->tool == origin.call->tool &&
           old.argument == origin.argument;
  });
  if (needle.origins.size() == most_origins) needle.origins.erase(needle.origins.begin());
  needle.origins.push_back(origin);
  if (by_age_.size() > limits_.strings || bytes_ > limits_.bytes) forget_oldest();
}

/// Frees an eighth at a time, since the hashes are then made again.
void Memory::forget_oldest() {
  const std::size_t before = forgotten_;
  const auto is_full = [&] { return by_age_.size() > limits_.strings / 8 * 7 || bytes_ > limits_.bytes / 8 * 7; };
  for (std::size_t passed = 0; is_full() && passed < std::min<std::size_t>(16, by_age_.size());) {
    if (by_age_.front().in_flight()) {
      by_age_.splice(std::prev(by_age_.end()), by_age_, by_age_.begin());
      ++passed;
      continue;
    }
    bytes_ -= by_age_.front().text.size();
    sorted_.erase(by_age_.front().text);
    by_age_.pop_front();
    ++forgotten_;
  }
  if (forgotten_ == before) return;
  starts_.reset();
  for (const Needle& needle : by_age_) note_start(needle.text);
}

std::vector<Match> Memory::find(std::string_view text) const {
  std::vector<Match> matches;
  std::size_t work = 0;
  const auto spend = [&](std::size_t more) {
    work += more;
    if (work > most_work) throw TooComplex();
  };
  for (std::size_t begin = 0; begin < text.size(); ++begin) {
    // The longest string that may start here.
    std::size_t longest = 0;
    std::uint32_t hash = 0;
    for (std::size_t size = 1; size <= 3 && begin + size <= text.size(); ++size) {
      hash = extend(hash, text[begin + size - 1]);
      if (starts_[hash >> 14U]) longest = size == 3 ? head_bytes : size;
    }
    if (longest == head_bytes && text.size() - begin > head_bytes) {
      const std::string_view head = text.substr(begin, head_bytes);
      for (auto next = sorted_.upper_bound(head); next != sorted_.end() && next->first.starts_with(head); ++next) {
        const std::string_view found = text.substr(begin, next->first.size());
        const bool ends_alike = found.ends_with(next->first.substr(found.size() - 16, 16));
        spend(ends_alike ? found.size() / 16 : 16);
        if (ends_alike && next->first.starts_with(found))
          matches.push_back({&*next->second, begin, begin + found.size()});
      }
    }
    // Every string that is a prefix of `rest` sorts before it, and is a prefix of whatever sorts between them.
    for (std::string_view rest = text.substr(begin, longest); !rest.empty();) {
      const auto after = sorted_.upper_bound(rest);
      if (rest.size() >= least_cut && begin + rest.size() == text.size() && after != sorted_.end() &&
          after->first.starts_with(rest) && !after->second->plain) {
        matches.push_back({&*after->second, begin, text.size()});
      }
      if (after == sorted_.begin()) break;
      const Needle& needle = *std::prev(after)->second;
      const std::size_t shared = std::ranges::mismatch(rest, needle.text).in1 - rest.begin();
      spend(16);
      const bool whole = shared == needle.text.size();
      const bool is_fragment = needle.plain && (splits_word(text, begin) || splits_word(text, begin + shared));
      if (whole && (!is_fragment || needle.text.find("..") != std::string::npos)) {
        matches.push_back({&needle, begin, begin + shared});
      }
      rest = rest.substr(0, whole ? shared - 1 : shared);
    }
  }
  return matches;
}

}  // namespace weir::enforcement
