// The server's two kinds of input: the editor's messages, and the results of its own child processes.
// LLVM's transport blocks on a FILE, which would take a second thread, and a process with threads cannot fork safely.
#pragma once

#include <llvm/Support/JSON.h>
#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "analyzer/frontend/workers.hpp"

namespace weir::lsp {

/// Appends what one read gives. False at the end of the input.
bool read_some(int descriptor, std::string& bytes);

/// Takes the first message off `bytes`, if all of it is there. Throws for a header that cannot be read.
std::optional<std::string> take_message(std::string& bytes);

/// Writes a JSON-RPC message to stdout.
void send(llvm::json::Object message);
/// The same for a notification whose parameters are written as they are made.
void notify(llvm::StringRef method, llvm::function_ref<void(llvm::json::OStream&)> write_params);

/// Work in a forked process, which ends with this object. All the memory that the work takes goes with it.
class Child {
 public:
  explicit Child(const std::function<std::string()>& work);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  int descriptor() const { return pipe_; }
  /// Call when the descriptor is readable. At the end, gives what the work returned or why it failed.
  std::optional<frontend::Workers::Outcome> read();

 private:
  pid_t process_ = 0;
  int pipe_ = -1;
  std::string output_;
};

}  // namespace weir::lsp
