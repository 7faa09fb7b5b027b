// Small file operations relative to a folder's descriptor, for /proc, cgroups and the base.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/descriptor.hpp"

namespace weir::sandbox {

/// Empty when it cannot be read: processes vanish while they are being looked at.
std::string read_text(int folder, const std::string& name);
std::string read_text(const Descriptor& file);
/// Returns as write() does, for must().
long write_text(int folder, const std::string& name, std::string_view text, int flags = 0);
std::vector<std::string> list_folder(int folder, const std::string& name);
Descriptor open_path(int folder, const std::string& name);
/// The number after `key`, or zero.
std::uint64_t number_after(std::string_view text, std::string_view key);
/// As `mkdir -p`.
void make_folders(const std::string& path);
/// An empty file or folder to mount on, unless there is one.
void make_mount_point(const std::string& path, bool folder);
/// Empty for anything but a link.
std::string link_target(int folder, const std::string& name);
bool is_beneath(std::string_view path, std::string_view folder);

using Visitor = std::function<void(int parent, const std::string& name, const struct stat& status)>;

/// Visits everything beneath a folder, children before their parent, following no link. It holds one descriptor
/// however deep the tree is, and gives the owner back its access to each folder.
void walk(int folder, const Visitor& visit);

}  // namespace weir::sandbox
