#pragma once

#include "analyzer/cli/pipeline.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::test {

/// Checks one program, after declarations that make `call()["key"]` a tool's argument.
inline findings::Outcome check_program(const std::string& code, const std::string& policy = "") {
  const ScratchDir tree;
  tree.write("weir.yaml", policy);
  tree.write("main.cpp",
             "#include <cstdio>\n#include <cstdlib>\n#include <functional>\n#include <map>\n#include <string>\n"
             "using std::string; using Args = std::map<string, string>; std::map<string, Args> request();\n"
             "static Args call() { return request().at(\"arguments\"); }\n" +
                 code);
  return cli::check({.project = {.paths = {tree.path()}}});
}

}  // namespace weir::test
