add_library(weir_findings STATIC
  baseline.cpp coverage.cpp finding.cpp outcome.cpp policy_changes.cpp rule_text.cpp
  sandboxed_runs.cpp source_text.cpp waivers.cpp)
target_link_libraries(weir_findings PUBLIC weir_ir weir_project)
# GCC 12 takes `"text" + std::string()` for an overlapping copy (its bug 105329).
target_compile_options(weir_findings PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
# These headers are most of each file's compile time, here and in the folders downstream.
target_precompile_headers(weir_findings PRIVATE
  <llvm/ADT/StringExtras.h> <llvm/Support/JSON.h> <algorithm> <filesystem> <functional> <map> <set>)
