#include "analyzer/lsp/channel.hpp"

#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FormatVariadic.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "analyzer/project/json_io.hpp"

namespace weir::lsp {
namespace {

constexpr std::size_t max_header_bytes = 4096, max_message_bytes = std::size_t{256} << 20U;

/// One of these ends a child's output.
constexpr char succeeded = '\xFF', failed = '\xFE';

bool write_all(int descriptor, llvm::StringRef bytes) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  const bool failed = (out << bytes, out.has_error());
  out.clear_error();
  return !failed;
}

void send_body(const std::string& body) {
  if (!write_all(STDOUT_FILENO, "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body)) {
    throw std::runtime_error("cannot write to the editor");
  }
}

}  // namespace

bool read_some(int descriptor, std::string& bytes) {
  std::array<char, 1U << 16U> buffer;
  const ssize_t length = llvm::sys::RetryAfterSignal(-1, ::read, descriptor, buffer.data(), buffer.size());
  if (length > 0) bytes.append(buffer.data(), length);
  return length > 0;
}

std::optional<std::string> take_message(std::string& bytes) {
  const std::size_t blank = llvm::StringRef(bytes).take_front(max_header_bytes).find("\r\n\r\n");
  if (blank == llvm::StringRef::npos && bytes.size() < max_header_bytes) return std::nullopt;
  std::size_t length = max_message_bytes + 1;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(bytes).take_front(blank), "\r\n")) {
    if (line.consume_front_insensitive("Content-Length:")) llvm::to_integer(line.trim(), length, 10);
  }
  if (blank == llvm::StringRef::npos || length > max_message_bytes) {
    throw std::runtime_error("a message needs a Content-Length header, of at most 256 MiB");
  }
  const std::size_t start = blank + 4;
  if (bytes.size() < start + length) return std::nullopt;
  std::string message = bytes.substr(start, length);
  bytes.erase(0, start + length);
  return message;
}

void send(llvm::json::Object message) {
  message["jsonrpc"] = "2.0";
  send_body(llvm::formatv("{0}", llvm::json::Value(std::move(message))));
}

void notify(llvm::StringRef method, llvm::function_ref<void(llvm::json::OStream&)> write_params) {
  std::string body;
  llvm::raw_string_ostream text(body);
  llvm::json::OStream out(text);
  out.object([&] {
    out.attribute("jsonrpc", "2.0");
    out.attribute("method", method);
    out.attributeObject("params", [&] { write_params(out); });
  });
  send_body(body);
}

Child::Child(const std::function<std::string()>& work) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  process_ = fork();
  if (process_ == 0) {
    // Its own workers do the same, so that one signal ends them all.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const int nowhere = open("/dev/null", O_RDWR);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) dup2(nowhere, stream);
    try {
      write_all(ends[1], work() + succeeded);
    } catch (const std::exception& error) {
      write_all(ends[1], project::valid_utf8(error.what()) + failed);
    }
    close(ends[1]);
    _exit(0);
  }
  const int failure = errno;
  close(ends[1]);
  pipe_ = ends[0];
  if (process_ > 0) return;
  close(pipe_);
  throw std::system_error(failure, std::generic_category(), "fork");
}

Child::~Child() {
  kill(process_, SIGKILL);
  close(pipe_);
  llvm::sys::RetryAfterSignal(-1, waitpid, process_, nullptr, 0);
}

std::optional<frontend::Workers::Outcome> Child::read() {
  if (read_some(pipe_, output_)) return std::nullopt;
  if (!output_.ends_with(succeeded) && !output_.ends_with(failed))
    return {{false, "the check crashed or ran out of memory"}};
  return {{output_.ends_with(succeeded), output_.substr(0, output_.size() - 1)}};
}

}  // namespace weir::lsp
