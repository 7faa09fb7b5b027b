#include "run.hpp"
#include <cstdlib>
#include <acme/types.h>
template <class T> int run(const T& line) {
  return std::system(line.c_str());  // expect: shell
}
template int run(const std::string&);
template <class T> int Box<T>::go() {
  return std::system(line.c_str());  // expect: shell
}
template struct Box<std::string>;
int timed(const std::string& line, acme_millis limit) {
  return std::system(line.c_str());  // expect: shell
}
int sized(const std::string& line, acme::Size limit) {
  return std::system(line.c_str());  // expect: shell
}
