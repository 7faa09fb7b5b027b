// weir-guard run: starts a stdio MCP server in a session, and relays its messages.
#include <elf.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <ranges>

#include "runtime-guard/enforce/policy_options.hpp"
#include "runtime-guard/enforce/relay.hpp"
#include "runtime-guard/mappers/writing.hpp"
#include "runtime-guard/messages/lines.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/wire.hpp"

namespace weir::enforcement {
namespace {

using sandbox::must;

std::atomic<pid_t> server_id = 0;

std::string find_on_path(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  const char* folders = getenv("PATH");
  for (const auto folder : std::views::split(std::string_view(folders ? folders : "/usr/bin:/bin"), ':')) {
    const std::filesystem::path file = std::filesystem::path(folder.begin(), folder.end()) / name;
    if (access(file.c_str(), X_OK) == 0 && !std::filesystem::is_directory(file)) return file;
  }
  return name;
}

bool is_static(const std::string& program) {
  const Descriptor file(open(program.c_str(), O_RDONLY | O_CLOEXEC));
  Elf64_Ehdr header{};
  if (pread(file.get(), &header, sizeof header, 0) != sizeof header ||
      std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
    return false;
  }
  Elf64_Phdr segment{};
  for (unsigned i = 0; i < header.e_phnum && segment.p_type != PT_INTERP; ++i) {
    if (pread(file.get(), &segment, sizeof segment, header.e_phoff + i * sizeof segment) < 0) break;
  }
  return segment.p_type != PT_INTERP;
}

/// Until the input ends or, once `stop` is readable, has nothing more ready.
void read_lines(int input, int stop, Lines lines) {
  for (char bytes[65536];;) {
    pollfd waits[] = {{input, POLLIN, 0}, {stop, POLLIN, 0}};
    if (poll(waits, 2, -1) < 0) continue;
    const ssize_t size = waits[0].revents == 0 ? 0 : read(input, bytes, sizeof bytes);
    if (size < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (size <= 0) return lines.end_line();
    lines.add({bytes, static_cast<std::size_t>(size)});
  }
}

struct Pipe {
  Pipe() {
    int ends[2];
    must(pipe2(ends, O_CLOEXEC), "make a pipe");
    output.reset(ends[0]);
    input.reset(ends[1]);
  }
  Descriptor output, input;
};

pid_t start_server(Session& session, std::vector<std::string> command, const Pipe& requests, const Pipe& responses) {
  const char* others = getenv("LD_PRELOAD");
  const std::string preload = session.interposer() + (others ? std::string(":") + others : "");
  const pid_t id = must(fork(), "start the server");
  if (id > 0) return id;
  try {
    must(dup2(requests.output.get(), STDIN_FILENO), "connect the server");
    must(dup2(responses.input.get(), STDOUT_FILENO), "connect the server");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const auto& [name, value] : session.variables()) setenv(name.c_str(), value.c_str(), 1);
    setenv("LD_PRELOAD", preload.c_str(), 1);
    setenv(session_variable, session.folder().c_str(), 1);
    session.confine();
    execvp(command[0].c_str(), sandbox::pointers_to(command).data());
    throw sandbox::Failure(sandbox::cannot("start " + command[0]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weir-guard: %s\n", error.what());
  }
  _exit(127);
}

int run(const EnforceOptions& options, const std::vector<std::string>& command) {
  if (getenv(session_variable)) throw sandbox::Failure("this process is already guarded");
  std::vector<std::string> located = command;
  located[0] = find_on_path(command[0]);
  Session session(options, located);
  if (is_static(located[0])) {
    std::fputs("weir-guard: the server is linked statically, so the sink checks see none of its own calls\n", stderr);
  }
  Pipe requests;
  Pipe responses;
  Pipe ended;
  server_id = start_server(session, command, requests, responses);
  requests.output.reset();
  responses.input.reset();
  std::signal(SIGPIPE, SIG_IGN);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) {
    std::signal(number, [](int received) {
      if (const pid_t id = server_id; id > 0) kill(id, received);
    });
  }

  Relay relay(session);
  std::mutex output;
  const auto reply = [&](std::string_view line) {
    const std::lock_guard lock(output);
    write_all(STDOUT_FILENO, line);
  };
  std::thread inward([&] {
    const auto report = [&](const Relay::Errors& errors) {
      reply(errors.for_client);
      write_all(requests.input.get(), errors.for_server);
    };
    const auto pass = [&](std::string_view line) {
      if (const std::optional<Relay::Errors> errors = relay.from_client(line)) return report(*errors);
      write_all(requests.input.get(), line);
    };
    const auto refuse = [&](const Outline& line) { report(Relay::long_line_from_client(line)); };
    read_lines(STDIN_FILENO, ended.output.get(), {most_line_bytes, pass, refuse});
    requests.input.reset();
  });
  std::thread outward([&] {
    const auto pass = [&](std::string_view line) {
      const std::optional<std::string> amended = relay.from_server(line);
      reply(amended ? *amended : line);
    };
    const auto refuse = [&](const Outline& line) { reply(relay.long_line_from_server(line)); };
    read_lines(responses.output.get(), ended.output.get(), {most_line_bytes, pass, refuse});
  });
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(server_id, &status, 0));
  server_id = 0;
  ended.input.reset();
  inward.join();
  outward.join();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace
}  // namespace weir::enforcement

int main(int count, char** arguments) try {
  using namespace weir::enforcement;
  using Text = const std::string&;
  weir::EnforceOptions options;
  std::vector<weir::cli::Option> known = policy_options(options);
  known.insert(
      known.end(),
      {{"write", "PATH", "Somewhere else that the server may write", adding_to(options.write)},
       {"read", "PATH", "A credential that the server may read", adding_to(options.read)},
       {"hide", "PATH", "Something else that the server may not read", adding_to(options.hide)},
       {"log", "FILE", "Add each decision to this file, as JSON Lines", [&](Text file) { options.log = file; }},
       {"monitor", nullptr, "Refuse and confine nothing; only log", [&](Text) { options.monitor = true; }},
       {"dangerously-without-landlock", nullptr, "Rely on the sink checks alone",
        [&](Text) { options.dangerously_without_landlock = true; }}});
  const auto command = weir::cli::parse_options({arguments, static_cast<std::size_t>(count)},
                                                "weir-guard run [OPTION...] -- SERVER [ARGUMENT...]", known);
  if (command && command->empty()) throw weir::cli::UsageError("no server was given");
  return command ? run(options, *command) : 0;
} catch (const std::exception& error) {
  const bool misused = dynamic_cast<const weir::cli::UsageError*>(&error) != nullptr;
  std::fprintf(stderr, "weir-guard: %s%s\n", error.what(), misused ? ". See `weir-guard run --help`." : "");
  return 125;
}
