#pragma once

#include <gmock/gmock.h>

#include "analyzer/project/project.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::project {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

class ProjectTest : public testing::Test {
 protected:
  ProjectTest() { write({{".git/HEAD", ""}}); }

  void write(const std::map<std::string, std::string>& files) const {
    for (const auto& [name, text] : files) dir_.write(name, text);
  }
  Project scan() const { return discover(request_, policy_); }

  Unit unit(const std::string& file) const {
    for (const Unit& found : scan().units) {
      if (found.file == file) return found;
    }
    throw std::runtime_error(file + " is not a unit");
  }

  std::vector<std::string> units() const {
    std::vector<std::string> files;
    for (const Unit& found : scan().units) files.push_back(found.file);
    return files;
  }

  /// Whether the real compiler accepts the unit with its flags.
  bool parses(const std::string& file) const {
    Unit found = unit(file);
    found.flags.insert(found.flags.end(), found.include_flags.begin(), found.include_flags.end());
    std::string command = WEIR_CLANG " -fsyntax-only";
    found.flags.push_back(root_ / file);
    for (const std::string& flag : found.flags) command += " '" + flag + "'";
    return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor): the test made all of it.
  }

  test::ScratchDir dir_;
  std::filesystem::path root_ = std::filesystem::canonical(dir_.path());
  Request request_{.paths = {root_}};
  rules::Policy policy_ = rules::builtin_policy();
};

}  // namespace weir::project
