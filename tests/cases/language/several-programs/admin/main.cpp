#include <cstdlib>

#include "../common/tool.hpp"

void handle(const char* text);

struct Local : Tool {
  void apply(const char* text) override { std::system(text); }
};

int main() {
  handle("ls");
  Local local;
  add(&local);
  apply_all("ls");
}
