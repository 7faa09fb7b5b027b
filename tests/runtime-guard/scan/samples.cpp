#include "tests/runtime-guard/scan/samples.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>

#include <set>

#include "tests/support/scratch_dir.hpp"

namespace weir::test {

Result<std::string> run_unconfined(const ScannerJob& job) {
  const ScratchDir dir;
  const auto input = dir.write("in", job.input);
  const auto output = dir.write("out", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, output.c_str(), O_WRONLY, 0);
  std::string program = WEIR_SCANNER;
  char* arguments[] = {program.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, arguments, &arguments[1]);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return Refusal{"", "test", "cannot start the scanner"};
  waitpid(child, nullptr, 0);
  return read_file(output);
}

std::string hazards_in(const std::vector<ScanFinding>& findings) {
  std::set<std::string_view> names;
  for (const ScanFinding& finding : findings) names.insert(name_of(finding.hazard));
  std::string joined;
  for (const std::string_view name : names) joined.append(joined.empty() ? "" : " ").append(name);
  return joined;
}

void expect_verdicts(const std::vector<Sample>& samples) {
  const ScratchDir dir;
  const auto folder = [&](std::size_t index) { return dir.path() / std::to_string(index) / ""; };
  for (std::size_t i = 0; i < samples.size(); ++i) {
    ASSERT_EQ(chmod(dir.write(folder(i) / samples[i].name, samples[i].content).c_str(), samples[i].mode), 0);
  }
  const ScanReport report = scan_paths({dir.path()}, run_unconfined).value();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    std::vector<ScanFinding> own;
    std::string reasons;
    for (const ScanFinding& finding : report.findings) {
      if (!finding.path.starts_with(folder(i).string())) continue;
      own.push_back(finding);
      reasons += "\n" + to_string(finding);
    }
    const auto passes = std::count(report.passed.begin(), report.passed.end(), (folder(i) / samples[i].name).string());
    SCOPED_TRACE(samples[i].name + " " + testing::PrintToString(samples[i].content.substr(0, 160)) + reasons);
    EXPECT_EQ(hazards_in(own), samples[i].hazards);
    EXPECT_EQ(passes, own.empty() ? 1 : 0);
  }
}

std::string pack(const std::vector<Member>& members, const char* format, const char* filter, const char* options) {
  std::string bytes;
  archive* writer = archive_write_new();
  EXPECT_EQ(archive_write_set_format_by_name(writer, format), ARCHIVE_OK);
  if (filter != nullptr) {
    EXPECT_EQ(archive_write_add_filter_by_name(writer, filter), ARCHIVE_OK);
  }
  EXPECT_EQ(archive_write_set_options(writer, options), ARCHIVE_OK);
  archive_write_set_passphrase(writer, "sample");
  archive_write_set_bytes_in_last_block(writer, 1);
  const auto append = [](archive*, void* into, const void* data, std::size_t size) -> la_ssize_t {
    static_cast<std::string*>(into)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_open(writer, &bytes, nullptr, append, nullptr);
  for (const Member& member : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.name.c_str());
    archive_entry_set_mode(entry, member.mode);
    if (S_ISLNK(member.mode)) archive_entry_set_symlink(entry, member.content.c_str());
    archive_entry_set_size(entry, S_ISREG(member.mode) ? static_cast<la_int64_t>(member.content.size()) : 0);
    EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK) << archive_error_string(writer);
    if (S_ISREG(member.mode)) archive_write_data(writer, member.content.data(), member.content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes;
}

std::string compress(const std::string& content, const char* filter) {
  return pack({{"data", content}}, "raw", filter);
}

std::string utf16(std::string_view ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string github_token() { return std::string("ghp") + "_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"; }

std::string png() {
  using namespace std::string_literals;
  return "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0\x3a\x7e\x9b\x55"
         "\0\0\0\nIDAT\x78\x9c\x63\x60\0\0\0\2\0\1\x48\xaf\xa4\x71\0\0\0\0IEND\xae\x42\x60\x82"s;
}

}  // namespace weir::test
