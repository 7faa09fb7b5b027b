#include "analyzer/cli/console.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>

#include "analyzer/report/wording.hpp"

namespace weir::cli {
namespace {

void write_in_place(const std::string& file, std::string_view text) {
  std::error_code error;
  llvm::raw_fd_ostream out(file, error);
  if (!error) {
    (out << text).flush();
    error = out.error();
    out.clear_error();
  }
  if (error) throw std::runtime_error("cannot write " + (file == "-" ? "to stdout" : file) + ": " + error.message());
}

}  // namespace

void write_output(const std::string& file, std::string_view text) {
  std::error_code missing;
  const bool special = std::filesystem::is_other(std::filesystem::symlink_status(file, missing));
  if (file == "-" || file.starts_with("/dev/") || file.starts_with("/proc/") || special) {
    return write_in_place(file, text);
  }
  llvm::Error error = llvm::writeToOutput(file, [&](llvm::raw_ostream& out) {
    (out << text).flush();
    // The stream is a file's, and aborts the program if it is destroyed with an error pending.
    auto& stream = static_cast<llvm::raw_fd_ostream&>(out);
    const std::error_code failure = stream.error();
    stream.clear_error();
    return llvm::errorCodeToError(failure);
  });
  if (error)
    throw std::runtime_error("cannot write " + file + ": " + llvm::errorToErrorCode(std::move(error)).message());
}

void write_stderr(std::string_view text) {
  llvm::errs() << text;
  llvm::errs().clear_error();
}

void write_error(std::string_view message) {
  for (const llvm::StringRef line : llvm::split(message, '\n')) {
    write_stderr("weir: error: " + report::printable(line) + "\n");
  }
}

bool is_terminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) && terminal && std::string_view(terminal) != "dumb";
}

ProgressBar::~ProgressBar() {
  if (shown_) write_stderr("\r\033[K");
}

void ProgressBar::show(std::size_t done, std::size_t total, const std::string& file) {
  if (total == 0 || !is_terminal(STDERR_FILENO)) return;
  constexpr std::size_t width = 20;
  std::string bar;
  for (std::size_t i = 0; i < width; ++i) bar += i < done * width / total ? "━" : "·";
  // Wrapping is off while it is drawn, so that a long name cannot leave lines behind.
  write_stderr("\r\033[K\033[?7l" + bar + " " + std::to_string(done) + "/" + std::to_string(total) + " " +
               report::printable(file) + "\033[?7h");
  shown_ = true;
}

}  // namespace weir::cli
