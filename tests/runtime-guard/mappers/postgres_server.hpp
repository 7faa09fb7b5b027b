#pragma once

#include <spawn.h>
#include <sys/wait.h>

#include <thread>

#include "tests/support/scratch_dir.hpp"
#include "weir/sql.hpp"

namespace weir::test {

/// A server of this test's own, on a socket in a scratch folder.
class PostgresServer {
 public:
  PostgresServer() {
    std::filesystem::permissions(folder_.path(), std::filesystem::perms::all);
    const std::string data = folder_.path() / "data";
    const std::string programs = WEIR_POSTGRES_BIN;
    waitpid(start({programs + "/initdb", "-N", "-U", "weir", "-A", "trust", "-E", "UTF8", "--no-locale", data}),
            nullptr, 0);
    id_ = start(
        {programs + "/postgres", "-F", "-D", data, "-h", "", "-k", folder_.path(), "-c", "log_min_messages=panic"});
    for (int tries = 0; tries < 1200; ++tries) {
      try {
        Database::postgres(connection());
        return;
      } catch (const Refused&) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
      }
    }
  }
  ~PostgresServer() {
    kill(id_, SIGINT);
    waitpid(id_, nullptr, 0);
  }
  std::string connection() const { return "user=weir dbname=postgres host=" + folder_.path().string(); }

 private:
  static pid_t start(std::vector<std::string> words) {
    // PostgreSQL does not run as root.
    if (geteuid() == 0) words.insert(words.begin(), {"--reuid=65534", "--regid=65534", "--clear-groups"});
    words.insert(words.begin(), {"env", "-C", "/", "setpriv", "--pdeathsig=QUIT"});
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t id = 0;
    if (posix_spawnp(&id, "env", nullptr, nullptr, arguments.data(), environ) != 0) throw std::runtime_error("no env");
    return id;
  }

  ScratchDir folder_;
  pid_t id_ = 0;
};

}  // namespace weir::test
