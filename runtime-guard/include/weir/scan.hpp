// The output scan: finds what a later tool would run or be steered by, and exports only the rest.
//
// This library parses no file format. The parsers live in the program `weir-scanner`, which a ScannerRunner starts
// inside a sandbox. Each file is read once; those very bytes are judged and, if they pass, written out.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/result.hpp"

namespace weir {

enum class Hazard : std::uint8_t {
  formula,          ///< A cell that a spreadsheet would evaluate.
  macro,            ///< Code or an embedded object in an office document.
  script,           ///< A script, handler or active URL in a page, image or notebook.
  pdf_action,       ///< An action that runs code, opens a file or sends data.
  xml_entity,       ///< An entity or inclusion that reads a file or explodes.
  pickle,           ///< Serialised objects that run code on loading.
  executable,       ///< A program.
  set_id,           ///< A set-user-ID or set-group-ID bit.
  auto_run,         ///< An install hook, or a file that another tool runs on sight.
  link,             ///< A symbolic or hard link.
  device,           ///< A device, FIFO or socket.
  traversal,        ///< An archive member that lands outside its folder.
  bomb,             ///< An archive that expands past the limits.
  terminal_escape,  ///< A control sequence other than colour.
  hidden_text,      ///< Characters that show a person something other than what a program reads.
  credential,       ///< A key, token or password.
  name,             ///< A file name that a program would take for an option or a command.
  uninspectable,    ///< Damaged, encrypted, too large or of an unknown format.
};
inline constexpr std::size_t hazard_count = static_cast<std::size_t>(Hazard::uninspectable) + 1;

std::string_view name_of(Hazard hazard);
std::optional<Hazard> hazard_named(std::string_view name);

/// Every field is valid UTF-8 that is safe to print, and never quotes a credential.
struct ScanFinding {
  std::string path;
  std::string member;  ///< The place inside an archive or document, with "!" between levels. Empty for the file itself.
  Hazard hazard = Hazard::uninspectable;
  std::string reason;
};

/// "path!member: hazard: reason"
std::string to_string(const ScanFinding& finding);

struct ScanReport {
  std::vector<std::string> passed;    ///< Paths of the files that passed, byte for byte.
  std::vector<ScanFinding> findings;  ///< Why each of the others was held back.

  bool clean() const { return findings.empty(); }
};

struct ScanOptions {
  /// Hazards to let through, such as `executable` for the output of a compiler. Links, devices, set-id bits and
  /// files that could not be read are never exported.
  std::vector<Hazard> allow;
  std::uint64_t max_file_bytes = 512ULL << 20U;
  /// Of all files together, so that sparse files cannot fill the destination.
  std::uint64_t max_total_bytes = 16ULL << 30U;
};

/// Checks a whole stream, such as a task's stdout, for terminal escapes, hidden text and credentials. Runs in this
/// process, in one pass. `name` becomes each finding's path; there is at most one finding for each hazard.
std::vector<ScanFinding> scan_text(std::string_view text, std::string_view name, const ScanOptions& options = {});

/// As scan_text, and replaces each flagged piece of `text` with "[held back: HAZARD]".
std::vector<ScanFinding> filter_text(std::string& text, std::string_view name, const ScanOptions& options = {});

/// One run of the scanner program. It takes no arguments, and needs only itself and the system's libraries.
struct ScannerJob {
  std::string program;     ///< Its bare name. The runner finds it among Weir's helper programs.
  std::string_view input;  ///< Its stdin.
  std::uint64_t memory_bytes = 0;
  std::uint64_t output_bytes = 0;
  std::chrono::seconds timeout{};
};

/// Runs the job in a sandbox and returns its stdout, unfiltered, however the program ended: a crash or a time-out
/// shows as a missing verdict. An error means that no sandbox could be made.
using ScannerRunner = std::function<Result<std::string>(const ScannerJob&)>;

/// Judges files, and folders with all that is in them. No link is followed.
Result<ScanReport> scan_paths(const std::vector<std::filesystem::path>& paths, const ScannerRunner& run,
                              const ScanOptions& options = {});

/// Copies what passes from the open folder `source` into `destination`, which is made if missing. Paths in the report
/// are relative to both. No link is followed on either side, and a file of the same name is replaced in one step.
/// The scanner is not started for an empty folder.
Result<ScanReport> export_scanned(int source, const std::filesystem::path& destination, const ScannerRunner& run,
                                  const ScanOptions& options = {});

}  // namespace weir
