#include "runtime-guard/sandbox/helper/diagnosis.hpp"

#include <sys/prctl.h>

#include <cerrno>
#include <cstring>

#include "runtime-guard/sandbox/files.hpp"

namespace weir::sandbox {
namespace {

std::string refusal(const char* what, int error, const std::string& cause_and_cure, const char* tier) {
  return std::string(what) + " (" + std::strerror(error) + "): " + cause_and_cure + ", or choose the tier " + tier;
}

/// As the program started, before it loaded its own filter.
const bool was_filtered = prctl(PR_GET_SECCOMP) != 0;

std::string namespace_cure(int proc, int error) {
  const auto setting_is = [&](const char* name, const char* value) { return read_text(proc, name) == value; };
  if (error == ENOSPC) {
    return "the host's limit on namespaces is zero or used up. Raise the sysctl user.max_user_namespaces and its "
           "siblings";
  }
  if (error == EINVAL) return "this kernel was built without them. Use one with CONFIG_USER_NS";
  if (error != EPERM && error != EACCES && error != ENOSYS) return "the host is short of resources. Free some";
  if (setting_is("sys/kernel/unprivileged_userns_clone", "0\n")) {
    return "they are turned off for ordinary users. Set the sysctl kernel.unprivileged_userns_clone=1";
  }
  if (was_filtered) {
    return "a seccomp filter forbids them, as Docker's does by default. Start the container with `--security-opt "
           "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined` (under "
           "systemd, drop RestrictNamespaces=)";
  }
  if (setting_is("sys/kernel/apparmor_restrict_unprivileged_userns", "1\n")) {
    return "AppArmor restricts them, as Ubuntu's does by default. Copy Weir's profile share/weir/apparmor/weir-sandbox "
           "to /etc/apparmor.d/ and load it with `apparmor_parser -r`";
  }
  return "a security module or a chroot forbids them. Allow them for weir-sandbox";
}

}  // namespace

std::string why_no_namespaces(int proc, int error) {
  return refusal("cannot make the sandbox's namespaces", error, namespace_cure(proc, error),
                 "weaker-without-namespaces");
}

std::string why_no_landlock(int error) {
  const char* cure = "this kernel lacks it. Use Linux 5.14 or later with CONFIG_SECURITY_LANDLOCK";
  if (error == EOPNOTSUPP) {
    cure = "it is turned off. Add landlock to the kernel's lsm= boot parameter";
  } else if (was_filtered) {
    cure =
        "a seccomp filter forbids it, or the kernel lacks it. Allow the three landlock_ calls on Linux 5.14 or later";
  }
  return refusal("cannot use Landlock", error, cure, "weaker-without-landlock");
}

std::string why_no_proc(int error) {
  return refusal("cannot mount the sandbox's /proc", error,
                 "parts of this host's /proc are masked. Start the container with `--security-opt "
                 "systempaths=unconfined` (under systemd, drop ProtectKernelTunables= and ProcSubset=)",
                 "weaker-without-namespaces");
}

}  // namespace weir::sandbox
