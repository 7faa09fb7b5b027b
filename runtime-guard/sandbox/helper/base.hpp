// The read-only file system that every task sees. It is built once, and each sandbox starts from a copy of its mounts.
#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "weir/descriptor.hpp"

namespace weir::sandbox {

inline constexpr std::array system_folders = {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"};
/// Places in /usr where applications keep their source, settings and sockets.
inline constexpr std::array private_folders = {"/usr/src",       "/usr/etc",       "/usr/var",      "/usr/home",
                                               "/usr/local/src", "/usr/local/etc", "/usr/local/var"};
inline constexpr std::array devices = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"};

/// The parts of /etc that programs need and that hold no secret. Not all of them exist.
std::vector<std::string> public_settings();

/// Turns this process's own mount namespace into the base, with each extra tree at its path.
void enter_base(const std::vector<std::pair<std::string, Descriptor>>& extras);

}  // namespace weir::sandbox
