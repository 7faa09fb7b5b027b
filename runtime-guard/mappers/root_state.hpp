// What Root's reading and writing halves share.
#pragma once

#include <atomic>

#include "runtime-guard/mappers/beneath.hpp"
#include "runtime-guard/mappers/filling.hpp"
#include "weir/root.hpp"

namespace weir {

struct Root::State {
  Anchor anchor;
  RootOptions options;
  bool kernel_checks_type = false;
  std::atomic<std::uint64_t> written{0};

  /// A name, and the open folder that holds it.
  struct Place {
    Descriptor folder;
    std::string name;
    std::string path;
  };

  Result<std::string> locate(const Untrusted& path, Access access, bool follow_last) const;
  Result<Place> place_to_change(const Untrusted& path, bool follow_last) const;
  Result<std::vector<Entry>> entries(const Untrusted& path, bool recursive) const;
  Result<void> spend(const Untrusted& content, std::uint64_t existing_bytes);
};

Refusal refuse_errno(const Untrusted& path, int error);
Result<void> require_unprotected(const RootOptions& options, const Untrusted& path, std::string_view resolved);

}  // namespace weir
