// Runs at build time: flatten_packs OUTPUT PACK... writes one {"file name", "flat document"} pair a pack.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>

#include "rules/yaml_reader.hpp"

int main(int count, char** words) try {
  std::ofstream out(words[1]);
  for (const std::filesystem::path pack : std::span(words, count).subspan(2)) {
    out << '{' << pack.filename() << ", R\"weir_embed(" << weir::rules::YamlValue::load(pack).flat()
        << ")weir_embed\"},\n";
  }
  return out.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
