// A file, or a part of one, under inspection.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

#include "runtime-guard/scan/ascii.hpp"
#include "weir/scan.hpp"

namespace weir::scan {

/// Ends the inspection of the whole file.
struct Exploded : std::exception {};

/// What all the parts of one file share: its findings, and how much more it may expand.
class Inspection {
 public:
  explicit Inspection(std::uint64_t file_size);

  void flag(const std::string& member, Hazard hazard, std::string_view reason);
  /// Each throws Exploded past its limit.
  void spend_bytes(std::uint64_t count);
  void spend_member(int depth);

  std::uint64_t byte_limit() const { return byte_limit_; }
  /// Lines for the wire.
  const std::string& findings() const { return findings_; }

 private:
  [[noreturn]] void explode(const std::string& reason);

  std::uint64_t byte_limit_;
  std::uint64_t bytes_ = 0;
  std::size_t members_ = 0;
  std::set<std::pair<std::string, Hazard>> flagged_;
  std::array<int, hazard_count> counts_{};
  std::string findings_;
};

struct Item {
  Inspection& inspection;
  /// Its path in its folder or archive, in lower case with forward slashes.
  std::string name;
  std::string_view data;
  unsigned mode = 0;
  std::string member;
  int depth = 0;

  std::string_view leaf() const { return after_last(name, '/'); }
  /// Without the dot; empty if there is none.
  std::string_view extension() const { return contains(leaf(), ".") ? after_last(leaf(), '.') : ""; }
  bool is_named(Words extensions) const { return is_one_of(extension(), extensions); }

  /// Only the first finding of each hazard is kept.
  void flag(Hazard hazard, std::string_view reason) const { inspection.flag(member, hazard, reason); }
  /// Something stored in this item, shown as `label` (or as this item, if that is empty) and judged as `file_name`.
  Item part(std::string_view label, std::string_view file_name, std::string_view content) const;
};

/// A name as the most lenient file system reads it: in any case, with either slash, ignoring final dots and spaces.
std::string comparable_name(std::string_view name);

/// A short piece of a file in quotes, for a reason.
std::string excerpt(std::string_view text);

}  // namespace weir::scan
