// weir-guard serve: the tools of one YAML file, over MCP.
#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <thread>

#include "runtime-guard/cli/options.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/serve/transports.hpp"
#include "runtime-guard/serve/worker.hpp"

namespace weir::serve {
namespace {

/// Readable once SIGTERM or SIGINT has come.
Descriptor take_over_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  // The kernel then reaps workers, and their orphans too where this is a container's first process.
  std::signal(SIGCHLD, SIG_IGN);
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGTERM);
  sigaddset(&stops, SIGINT);
  sigprocmask(SIG_BLOCK, &stops, nullptr);
  return Descriptor(sandbox::must(signalfd(-1, &stops, SFD_CLOEXEC), "wait for signals"));
}

/// Any other thread may be held for ever by a client or a log's reader that has stopped reading.
void exit_after_drain(int signals, std::chrono::milliseconds drain) {
  pollfd signalled{signals, POLLIN, 0};
  TEMP_FAILURE_RETRY(poll(&signalled, 1, -1));
  if ((signalled.revents & POLLIN) == 0) return;
  std::this_thread::sleep_for(drain + last_answers_time);
  _exit(0);
}

/// Each connection and each waiting call holds descriptors.
void allow_descriptors(const Limits& limits) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlim_t needed = 64 + limits.connections + 3 * (limits.concurrency + limits.queue);
  files.rlim_cur = std::clamp(needed, files.rlim_cur, files.rlim_max);
  setrlimit(RLIMIT_NOFILE, &files);
}

int run(std::span<char*> arguments) {
  if (arguments.size() == 2 && std::string_view(arguments[1]) == "--worker") return run_worker();
  // Options may follow the file.
  if (arguments.size() > 2 && arguments[1][0] != '-') std::ranges::rotate(arguments.subspan(1), arguments.begin() + 2);
  std::string address;
  bool only_check = false;
  const auto files = cli::parse_options(
      arguments, "weir-guard serve TOOLS.yaml [--listen ADDRESS] [--check]",
      {{"listen", "ADDRESS", "Serve HTTP at, say, 127.0.0.1:8080, in place of stdio",
        [&](const std::string& value) { address = value; }},
       {"check", nullptr, "Declare the tools, and exit", [&](const std::string&) { only_check = true; }}});
  if (!files) return 0;
  if (files->size() != 1) throw cli::UsageError("give one tools file");

  const Config config = Config::load(files->front());
  if (!address.empty() && !config.http) {
    config.document.fail("--listen needs authentication; add 'http: {pomerium: {audience: HOST, keys: URL}}'");
  }
  allow_descriptors(config.limits);
  const Descriptor signals = take_over_signals();
  std::thread(exit_after_drain, signals.get(), config.limits.drain).detach();
  Crew crew(config);
  Protocol protocol(config, crew);
  if (only_check) return 0;
  if (address.empty()) {
    serve_stdio(config, protocol, crew, signals.get());
  } else {
    serve_http(config, protocol, crew, signals.get(), address);
  }
  return 0;
}

}  // namespace
}  // namespace weir::serve

int main(int count, char** arguments) {
  int status = 2;
  try {
    status = weir::serve::run(std::span(arguments, count));
  } catch (const weir::cli::UsageError& error) {
    std::fprintf(stderr, "weir-guard: %s. See `weir-guard serve --help`.\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weir-guard: %s\n", error.what());
  }
  // A sanitizer's leak check waits for a child of its own.
  std::signal(SIGCHLD, SIG_DFL);
  return status;
}
