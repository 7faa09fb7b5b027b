// Makes inert sample files and has the real scanner judge them.
#pragma once

#include <sys/stat.h>

#include <string>
#include <vector>

#include "weir/scan.hpp"

namespace weir::test {

/// Runs the scanner as a plain child, so that these tests need no sandbox.
Result<std::string> run_unconfined(const ScannerJob& job);

/// The names of the hazards found, sorted, without repeats, and joined by spaces.
std::string hazards_in(const std::vector<ScanFinding>& findings);

struct Sample {
  std::string name;
  std::string content;
  /// As hazards_in() gives them. Empty for a file that must pass.
  std::string hazards;
  mode_t mode = 0644;
};

/// Fails on a surplus hazard as on a missing one.
void expect_verdicts(const std::vector<Sample>& samples);

struct Member {
  std::string name;
  std::string content;  ///< For a link, its target.
  mode_t mode = S_IFREG | 0644;
};

/// `format` and `filter` are libarchive's names.
std::string pack(const std::vector<Member>& members, const char* format = "zip", const char* filter = nullptr,
                 const char* options = "");
std::string compress(const std::string& content, const char* filter = "gzip");
std::string utf16(std::string_view ascii);
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// Made in pieces, so that no secret scanner takes this repository for a leak.
std::string github_token();
std::string png();

}  // namespace weir::test
