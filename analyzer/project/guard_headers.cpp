#include "analyzer/project/guard_headers.hpp"

#include "analyzer/project/paths.hpp"

namespace weir::project {

bool is_guard_header(llvm::StringRef name) {
  return name.starts_with("weir/") && guard_headers().contains(path_in(guard_header_folder, name));
}

const Buffers& guard_headers() {
  static const Buffers headers = [] {
    static constexpr std::pair<const char*, const char*> embedded[] = {
#include "guard_headers.inc"
    };
    Buffers by_path;
    for (const auto& [name, text] : embedded) by_path[guard_header_folder.str() + "/weir/" + name] = text;
    return by_path;
  }();
  return headers;
}

}  // namespace weir::project
