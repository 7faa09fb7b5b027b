#include <cstdlib>

void handle(const char* text) { std::system(text); }  // expect: shell
