#ifdef _WIN32
#include <windows.h>

#include "shell.hpp"

void erase(const std::string& file) {
  DeleteFileA(file.c_str());  // expect: path
  DeleteFileA("lock");
}
#endif
