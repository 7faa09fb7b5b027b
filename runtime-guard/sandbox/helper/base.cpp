#include "runtime-guard/sandbox/helper/base.hpp"

#include <sys/mount.h>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper/kernel.hpp"

namespace weir::sandbox {
namespace {

// The base is built in the working directory, so "." + path is that path inside it.

void bind_mount(const std::string& source, const std::string& path) {
  must(mount(source.c_str(), ("." + path).c_str(), nullptr, MS_BIND | MS_REC, nullptr), "mount " + path);
}

void link(const char* target, const std::string& path) { must(symlink(target, ("." + path).c_str()), "make " + path); }

/// A link into /usr stays a link, which saves every sandbox a mount.
void show(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) < 0) return;
  const std::string target = link_target(AT_FDCWD, path);
  if (target.starts_with("usr/") || target.starts_with("/usr/") || target.starts_with("../usr/")) {
    link(target.c_str(), path);
  } else {
    make_mount_point("." + path, S_ISDIR(status.st_mode));
    bind_mount(path, path);
  }
}

void write_settings() {
  const std::array<std::pair<const char*, const char*>, 4> files = {{
      {"etc/passwd", "sandbox:x:1000:1000::/tmp:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n"},
      {"etc/group", "sandbox:x:1000:\nnogroup:x:65534:\n"},
      {"etc/hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n"},
      {"etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n"},
  }};
  for (const auto& [name, text] : files) must(write_text(AT_FDCWD, name, text, O_CREAT), "write the base's settings");
}

void add_devices() {
  for (const std::string device : devices) {
    make_mount_point("." + device, false);
    // /dev/full reads as zeros too, and cannot be mapped, which would be shared memory that nothing counts.
    bind_mount(device == "/dev/zero" ? "/dev/full" : device, device);
  }
  link("/proc/self/fd", "/dev/fd");
  link("/proc/self/fd/0", "/dev/stdin");
  link("/proc/self/fd/1", "/dev/stdout");
  link("/proc/self/fd/2", "/dev/stderr");
}

}  // namespace

std::vector<std::string> public_settings() {
  std::vector<std::string> paths;
  // Debian's /usr/lib/jvm/java-17-openjdk-amd64 links to /etc/java-17-openjdk.
  for (const std::string& name : list_folder(AT_FDCWD, "/usr/lib/jvm")) {
    if (name.starts_with("java-")) paths.push_back("/etc/" + name.substr(0, name.rfind('-')));
  }
  for (const char* name : {"alternatives", "ld.so.cache", "os-release", "fonts", "mime.types", "protocols", "services",
                           "ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates/extracted", "pki/tls/certs",
                           "pki/tls/cert.pem", "pki/ca-trust", "crypto-policies", "java", "R", "texmf"}) {
    paths.push_back(std::string("/etc/") + name);
  }
  return paths;
}

void enter_base(const std::vector<std::pair<std::string, Descriptor>>& extras) {
  must(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "detach from the host's mounts");
  // Any folder would do: this mount is private, and nothing more is read from the host's /tmp.
  must(mount("base", "/tmp", "tmpfs", MS_NOSUID | MS_NODEV, "mode=755"), "make the base");
  must(chdir("/tmp"), "enter the base");

  for (const char* folder : {"in", "out", "tmp", "proc", "dev/shm", "etc/ssl", "var/empty"}) make_folders(folder);
  link("/tmp", "/var/tmp");
  for (const char* folder : system_folders) show(folder);
  for (const char* folder : private_folders) {
    struct stat status{};
    if (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode)) bind_mount("var/empty", folder);
  }
  for (const std::string& path : public_settings()) show(path);
  write_settings();
  add_devices();
  for (const auto& [path, tree] : extras) {
    struct stat status{};
    fstat(tree.get(), &status);
    make_mount_point("." + path, S_ISDIR(status.st_mode));
    must(attach_mounts(tree.get(), ("." + path).c_str()), "mount a read-only folder");
  }
  must(set_mount_attributes(open_path(AT_FDCWD, ".").get(),
                            {.set = MountAttributes::read_only | MountAttributes::no_set_id}),
       "make the base read-only");
  // The kernel mounts a new /proc only where a whole one is present. Each sandbox covers this one with its own.
  bind_mount("/proc", "/proc");

  must(syscall(SYS_pivot_root, ".", "."), "switch to the base");
  must(umount2(".", MNT_DETACH), "let go of the host's mounts");
  must(chdir("/"), "enter the base");
}

}  // namespace weir::sandbox
