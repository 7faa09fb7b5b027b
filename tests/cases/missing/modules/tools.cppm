// partly parsed: a C++20 module holds the tool.
module;
#include <cstdlib>
export module tools;
export int run(const char* line) {
  return std::system(line);  // expect: shell
}
export int run_fixed(const char* line) { return std::system(line); }
