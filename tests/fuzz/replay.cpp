// Stands in for libFuzzer's main(): runs a target once on each file.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size);  // NOLINT(readability-identifier-naming)

int main(int count, char** files) {
  for (int i = 1; i < count; ++i) {
    std::cerr << files[i] << '\n';
    std::ifstream file(files[i], std::ios::binary);
    if (!file) return 1;
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  return count > 1 ? 0 : 1;
}
