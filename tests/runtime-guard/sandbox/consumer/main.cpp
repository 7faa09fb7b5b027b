// Needs all three helper programs, and does nothing to say where they are.
#include <cstdio>
#include <weir/sandbox.hpp>

int main() {
  weir::SandboxPolicy policy;
  policy.allowed_origins = {"https://unused.invalid"};
  weir::SandboxTask task;
  task.command = {"sh", "-c", "echo text >made.txt"};
  task.out = "results";
  std::puts(weir::Sandbox(policy).run(task)->exported.at(0).c_str());
}
