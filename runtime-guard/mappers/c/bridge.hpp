// What the parts of the C API share. Each part is built into the component that it wraps.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

#include "weir/root.hpp"
#include "weir/slot.hpp"
#include "weir/sql.hpp"
#include "weir/weir.h"

struct weir_root : weir::Root {};
struct weir_database : weir::Database {};
struct weir_sql_reader : weir::SqlReader {};

namespace weir::c {

inline void report(weir_refusal* out, const Refusal& refusal) {
  if (!out) return;
  std::snprintf(out->argument, sizeof out->argument, "%s", refusal.argument.c_str());
  std::snprintf(out->rule, sizeof out->rule, "%s", refusal.rule.c_str());
  std::snprintf(out->message, sizeof out->message, "%s", refusal.message().c_str());
}

/// Lets no exception into C. Work that returns nothing gives 0; failure gives NULL or -1.
template <class Work>
auto guarded(weir_refusal* out, const Work& work) {
  using Value = std::conditional_t<std::is_void_v<decltype(work())>, int, decltype(work())>;
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return 0;
    } else {
      return work();
    }
  } catch (const Refused& refused) {
    report(out, refused.refusal());
  } catch (const std::exception& error) {
    report(out, {"", "system", error.what()});
  }
  if constexpr (std::is_pointer_v<Value>)
    return Value{};
  else
    return Value{-1};
}

template <class T>
const T& required(const T* pointer) {
  if (!pointer) throw Refused({"", "missing", "a required pointer is NULL"});
  return *pointer;
}

inline std::string text_of(const char* text) { return &required(text); }

inline std::vector<std::string> texts_of(const char* const* list) {
  std::vector<std::string> texts;
  while (list && *list) texts.emplace_back(*list++);
  return texts;
}

inline char* copy_for_c(const std::string& text) {
  void* copy = std::malloc(text.size() + 1);
  if (!copy) throw std::bad_alloc();
  return static_cast<char*>(std::memcpy(copy, text.c_str(), text.size() + 1));
}

inline Slot slot_of(const weir_slot& from) {
  const std::string name = text_of(from.name);
  Slot slot = from.type == WEIR_INTEGER      ? slot::integer(name, from.least, from.most)
              : from.type == WEIR_CHOICE     ? slot::one_of(name, texts_of(from.choices))
              : from.type == WEIR_IDENTIFIER ? slot::identifier(name)
              : from.type == WEIR_PATH       ? slot::path(name)
                                             : slot::text(name);
  slot.prefix = from.prefix ? from.prefix : "";
  slot.max_items = from.max_items;
  slot.required = from.optional == 0;
  return slot;
}

inline Values values_of(const weir_value* from, std::size_t count) {
  std::vector<Untrusted> values(count);
  for (std::size_t i = 0; i < count; ++i) {
    const weir_value& value = from[i];
    values[i] = value.items ? Untrusted(std::vector(value.items, value.items + value.count)) : Untrusted(value.text);
  }
  return Values::in_order(std::move(values));
}

inline SqlLimits limits_of(const weir_sql_limits* from) {
  SqlLimits limits;
  if (from && from->max_rows != 0) limits.max_rows = from->max_rows;
  if (from && from->max_bytes != 0) limits.max_bytes = from->max_bytes;
  if (from && from->timeout_ms != 0) limits.timeout = std::chrono::milliseconds(from->timeout_ms);
  return limits;
}

}  // namespace weir::c
