// The headers that this machine has outside the tree.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <string>
#include <vector>

namespace weir::project {

struct SystemHeader {
  enum class Place : std::uint8_t { missing, default_folder, extra_folder, libcxx_only };
  Place place = Place::missing;
  /// What a header in an extra folder needs on the search path.
  std::vector<std::string> folders;
};

class SystemHeaders {
 public:
  SystemHeaders(std::vector<std::string> header_folders, bool prefer_qt5);

  /// Only the first call for a name decides whether to `look_further` than the default folders.
  const SystemHeader& find(llvm::StringRef name, bool look_further);
  /// Whether it belongs to the C library, the kernel or the C++ library: no file in a tree may stand in for it.
  bool is_standard(llvm::StringRef name);

 private:
  const std::vector<std::string>& extra_folders();
  std::vector<std::string> needs_of(const std::string& folder, llvm::StringRef name);

  std::vector<std::string> globs_, roots_, compiler_folders_;
  std::string libcxx_;
  bool prefer_qt5_;
  std::optional<std::vector<std::string>> extra_folders_;
  llvm::StringMap<SystemHeader> known_;
  llvm::StringMap<bool> standard_;
};

}  // namespace weir::project
