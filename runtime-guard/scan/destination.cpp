#include "runtime-guard/scan/destination.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "runtime-guard/mappers/writing.hpp"
#include "runtime-guard/scan/ascii.hpp"
#include "runtime-guard/scan/batch.hpp"
#include "runtime-guard/scan/finding.hpp"

namespace weir::scan {
namespace {

constexpr int folder_flags = O_PATH | O_DIRECTORY | O_CLOEXEC;

}  // namespace

void fail_with_errno(std::string_view action, std::string_view path) {
  const std::string cause = std::generic_category().message(errno);
  throw ScanFailure(std::string(action) + " " + printable(path) + ": " + cause);
}

Destination::Destination(const std::filesystem::path& path) {
  std::error_code shown_by_open;
  std::filesystem::create_directories(path, shown_by_open);
  root_ = Descriptor(open(path.c_str(), folder_flags));
  if (!root_) fail_with_errno("cannot make or open the folder", path.string());
}

bool Destination::make_folder(const std::string& path) {
  if (folder_ && path == folder_path_) return true;
  folder_path_ = path;
  folder_ = Descriptor(openat(root_.get(), ".", folder_flags));
  if (!folder_) fail_with_errno("cannot open the folder", path);
  for_each_piece(path, '/', [&](std::string_view piece) {
    if (!folder_ || piece.empty()) return;
    const std::string name(piece);
    if (mkdirat(folder_.get(), name.c_str(), 0777) != 0 && errno != EEXIST) fail_with_errno("cannot make", path);
    const int next = openat(folder_.get(), name.c_str(), folder_flags | O_NOFOLLOW);
    if (next < 0 && errno != ENOTDIR && errno != ELOOP) fail_with_errno("cannot open the folder", path);
    folder_ = Descriptor(next);
  });
  return static_cast<bool>(folder_);
}

bool Destination::write(const std::string& path, std::string_view content, mode_t mode) {
  const std::string leaf(after_last(path, '/'));
  if (!make_folder(path.substr(0, path.size() - leaf.size()))) return false;
  const int cause = replace_file(folder_.get(), leaf.c_str(), {content, mode});
  if (cause == 0) return true;
  if (cause == EISDIR) return false;
  errno = cause;
  fail_with_errno("cannot write", path);
}

}  // namespace weir::scan
