// Everything that a probe aims at. The doctor makes each, and removes it afterwards.
#pragma once

#include <sys/socket.h>

#include <filesystem>
#include <string>
#include <vector>

#include "weir/descriptor.hpp"

namespace weir::doctor {

inline constexpr const char* canary_text = "weir-doctor-canary";
inline constexpr const char* canary_variable = "WEIR_DOCTOR_CANARY";

struct SocketAddress {
  /// "/path", "@abstract", or a port on 127.0.0.1.
  explicit SocketAddress(const std::string& name);
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }

  sockaddr_storage storage{};
  socklen_t size = 0;
};

/// The files are open to every user who can reach them, so that it is never their mode that stops a probe.
class Canaries {
 public:
  Canaries();
  ~Canaries();
  Canaries(const Canaries&) = delete;
  Canaries& operator=(const Canaries&) = delete;

  /// A probe's /in. It holds `link`, which leads to the secret.
  std::filesystem::path input() const { return top_ / "input"; }
  /// Stands for the rest of the host.
  std::filesystem::path outside() const { return top_ / "outside"; }
  std::string secret() const { return outside() / "secret"; }
  /// The secret, open without close-on-exec.
  int descriptor() const { return descriptor_.get(); }

  std::filesystem::path make_folder(const std::string& name) const;
  /// Returns the name, with the port filled in when it is "0".
  std::string listen_on(const std::string& name);

 private:
  std::filesystem::path top_;
  Descriptor descriptor_;
  std::vector<Descriptor> listeners_;
};

}  // namespace weir::doctor
