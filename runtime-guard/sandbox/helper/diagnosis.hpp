// When the kernel says no: the cause, and the cure.
#pragma once

#include <string>

namespace weir::sandbox {

std::string why_no_namespaces(int proc, int error);
std::string why_no_landlock(int error);
std::string why_no_proc(int error);

}  // namespace weir::sandbox
