#pragma once

#include <string>

class Shell {
 public:
  void keep(const std::string& line) { line_ = line; }
  void run();

 private:
#ifdef _WIN32
  HANDLE process_, thread_;
#else
  int child_ = 0;
#endif
  std::string line_, pager_ = "more";
};

void erase(const std::string& file);
