// A compact binary form for plain structs. A struct takes part by having a `fields(archive, value)` overload.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/LEB128.h>
#include <llvm/Support/raw_ostream.h>

#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "analyzer/ir/names.hpp"

namespace weir::ir {

class Writer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  std::string bytes;

 private:
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_same_v<Value, Name>) {
      // A name is spelled out where it first occurs, and numbered from then on.
      const auto [entry, added] = names_.try_emplace(static_cast<std::uint32_t>(value), names_.size());
      put(entry->second);
      if (added) put(text_of(value).str());
    } else if constexpr (std::is_scalar_v<Value>) {
      std::uint8_t buffer[10];
      bytes.append(buffer, buffer + llvm::encodeULEB128(static_cast<std::uint64_t>(value), buffer));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      put(value.size());
      bytes += value;
    } else if constexpr (std::ranges::range<Value>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      fields(*this, const_cast<Value&>(value));
    }
  }

  llvm::DenseMap<std::uint32_t, std::uint32_t> names_;
};

class Reader {
 public:
  explicit Reader(llvm::StringRef bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  bool read_whole() const { return !failed_ && rest_.empty(); }

 private:
  std::uint64_t number() {
    unsigned length = 0;
    const char* error = nullptr;
    // On a longer run of bytes, the decoder shifts by more than 63 bits.
    const llvm::StringRef most = rest_.take_front(10);
    const std::uint64_t value = llvm::decodeULEB128(most.bytes_begin(), &length, most.bytes_end(), &error);
    failed_ |= error != nullptr;
    rest_ = rest_.substr(length);
    return value;
  }

  /// A count of things that take a byte or more each.
  std::size_t count() {
    const std::uint64_t value = number();
    failed_ |= value > rest_.size();
    return failed_ ? 0 : value;
  }

  llvm::StringRef text() {
    const std::size_t length = count();
    const llvm::StringRef result = rest_.take_front(length);
    rest_ = rest_.substr(length);
    return result;
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_same_v<Value, Name>) {
      const std::uint64_t index = number();
      if (index == names_.size()) names_.push_back(intern(text()));
      failed_ |= index >= names_.size();
      value = failed_ ? Name() : names_[index];
    } else if constexpr (std::is_scalar_v<Value>) {
      value = static_cast<Value>(number());
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = text();
    } else if constexpr (std::ranges::range<Value>) {
      value.resize(count());
      for (auto& item : value) get(item);
    } else {
      fields(*this, value);
    }
  }

  llvm::StringRef rest_;
  std::vector<Name> names_;
  bool failed_ = false;
};

template <class Value>
std::string pack(const Value& value) {
  Writer writer;
  writer(value);
  return std::move(writer.bytes);
}

template <class Value>
std::optional<Value> unpack(llvm::StringRef bytes) {
  Reader reader(bytes);
  Value value;
  reader(value);
  if (!reader.read_whole()) return std::nullopt;
  return value;
}

}  // namespace weir::ir
