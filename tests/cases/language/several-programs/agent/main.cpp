// process sources
#include <cstdlib>

#include "../common/tool.hpp"

void handle(const char* text);

struct Local : Tool {
  void apply(const char* text) override { std::system(text); }  // expect: shell
};

int main() {
  handle(getenv("X"));
  Local local;
  add(&local);
  apply_all(getenv("X"));
}
