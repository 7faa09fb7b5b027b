#include "runtime-guard/cli/doctor/canaries.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/un.h>

#include <cstddef>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/files.hpp"

namespace weir::doctor {

namespace fs = std::filesystem;
using sandbox::must;

SocketAddress::SocketAddress(const std::string& name) {
  if (name[0] != '/' && name[0] != '@') {
    reinterpret_cast<sockaddr_in&>(storage) = {AF_INET, htons(std::stoi(name)), {htonl(INADDR_LOOPBACK)}, {}};
    size = sizeof(sockaddr_in);
    return;
  }
  auto& address = reinterpret_cast<sockaddr_un&>(storage);
  if (name.size() >= sizeof address.sun_path) throw sandbox::Failure("TMPDIR is too long a path to hold a socket");
  address.sun_family = AF_UNIX;
  size = offsetof(sockaddr_un, sun_path) + name.copy(address.sun_path, name.size());
  if (name[0] == '@') address.sun_path[0] = '\0';
}

Canaries::Canaries() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "weir-doctor-XXXXXX";
  must(mkdtemp(name.data()) ? 0 : -1, "make a temporary folder");
  top_ = name;
  // Root's tasks run as nobody, who in the tier without namespaces must be able to pass through.
  if (geteuid() == 0) {
    static_cast<void>(!chown(name.c_str(), 0, 65534));
    chmod(name.c_str(), 0710);
  }
  make_folder("input");
  make_folder("outside");
  must(sandbox::write_text(AT_FDCWD, secret(), canary_text, O_CREAT), "write a canary");
  fs::permissions(secret(), fs::perms::all);
  fs::create_symlink(secret(), input() / "link");
  descriptor_.reset(fcntl(Descriptor(open(secret().c_str(), O_RDONLY | O_CLOEXEC)).get(), F_DUPFD, 100));
  setenv(canary_variable, canary_text, 1);
}

Canaries::~Canaries() {
  std::error_code ignored;
  fs::remove_all(top_, ignored);
}

fs::path Canaries::make_folder(const std::string& name) const {
  fs::create_directory(top_ / name);
  fs::permissions(top_ / name, fs::perms::all);
  return top_ / name;
}

std::string Canaries::listen_on(const std::string& name) {
  SocketAddress address(name);
  const int listener = listeners_.emplace_back(socket(address.get()->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0)).get();
  must(bind(listener, address.get(), address.size), "make a listener");
  must(listen(listener, 16), "make a listener");
  if (name[0] == '/') fs::permissions(name, fs::perms::all);
  if (name != "0") return name;
  must(getsockname(listener, reinterpret_cast<sockaddr*>(&address.storage), &address.size), "find the listener's port");
  return std::to_string(ntohs(reinterpret_cast<const sockaddr_in&>(address.storage).sin_port));
}

}  // namespace weir::doctor
