// `weir-guard serve` on loopback: a sandboxed call beside the same call in the library, then 32 clients at once.
//
//   serve_bench [ROUNDS [SECONDS]]
#include <arpa/inet.h>
#include <fcntl.h>
#include <malloc.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <thread>

#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/wire.hpp"
#include "tests/support/scratch_dir.hpp"
#include "weir/command.hpp"
#include "weir/sandbox.hpp"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using weir::Descriptor;
using weir::sandbox::must;

constexpr const char* tools = R"(
http: {pomerium: {audience: localhost, keys: keys.json}}
roots: {files: files}
tools:
  echo: {description: d, command: [echo, "{code}"], slots: {code: text}}
  grep: {description: d, command: [grep, -r, "{code}", .], root: files, slots: {code: text}}
  large: {description: d, command: [seq, "{code}"], slots: {code: text}}
  bash: {description: d, code: bash}
  python: {description: d, code: python3}
)";

std::string read_file(const std::string& path) { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

std::string base64url(std::string_view bytes) {
  std::string text(bytes.size() * 2 + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size())));
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text.substr(0, text.find('='));
}

/// Writes a new key's public half, and returns an assertion signed with it. The service verifies it on every request.
std::string make_assertion(const std::string& keys_file) {
  const std::shared_ptr<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  std::string point(65, '\0');
  EVP_PKEY_get_octet_string_param(key.get(), OSSL_PKEY_PARAM_PUB_KEY, reinterpret_cast<unsigned char*>(point.data()),
                                  point.size(), nullptr);
  std::ofstream(keys_file) << R"({"keys":[{"kty":"EC","crv":"P-256","kid":"k","x":")" << base64url(point.substr(1, 32))
                           << R"(","y":")" << base64url(point.substr(33)) << R"("}]})";
  const std::string text = base64url(R"({"alg":"ES256","kid":"k"})") + "." +
                           base64url(R"({"iss":"localhost","aud":"localhost","sub":"u","exp":99999999999})");
  const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::array<unsigned char, 80> der{};
  std::size_t size = der.size();
  EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get());
  EVP_DigestSign(context.get(), der.data(), &size, reinterpret_cast<const unsigned char*>(text.data()), text.size());
  const unsigned char* start = der.data();
  const std::shared_ptr<ECDSA_SIG> pair(d2i_ECDSA_SIG(nullptr, &start, static_cast<long>(size)), ECDSA_SIG_free);
  BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), der.data(), 32);
  BN_bn2binpad(ECDSA_SIG_get0_s(pair.get()), der.data() + 32, 32);
  return text + "." + base64url({reinterpret_cast<const char*>(der.data()), 64});
}

class Service {
 public:
  Service(const std::string& folder, bool http) {
    std::vector<std::string> words{WEIR_GUARD_PROGRAM, "serve", folder + "/tools.yaml"};
    if (http) words.insert(words.end(), {"--listen", "127.0.0.1:0"});
    const std::string log = folder + (http ? "/http.log" : "/stdio.log");
    std::array<int, 2> ends{};
    must(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "make a socket");
    stdio.reset(ends[0]);
    const Descriptor far_end(ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
    const int error =
        posix_spawn(&pid, words[0].c_str(), &actions, nullptr, weir::sandbox::pointers_to(words).data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::runtime_error("cannot start weir-guard");
    for (int tries = 0; http && port_ == 0 && tries < 500; ++tries) {
      std::this_thread::sleep_for(20ms);
      const std::string text = read_file(log);
      if (text.find("/mcp") != std::string::npos) port_ = std::stoi(text.substr(text.rfind(':') + 1));
    }
  }
  ~Service() {
    kill(pid, SIGTERM);
    waitpid(pid, nullptr, 0);
  }

  Descriptor connection() const {
    Descriptor client(must(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    must(connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
    const timeval patience{.tv_sec = 30};
    setsockopt(client.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    return client;
  }

  pid_t pid = 0;
  Descriptor stdio;

 private:
  std::uint16_t port_ = 0;
};

/// Over HTTP when there is an assertion. Returns the answer, or nothing.
std::string exchange(const Descriptor& socket, const std::string& assertion, std::string text) {
  if (!assertion.empty()) {
    text = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nX-Pomerium-Jwt-Assertion: " +
           assertion + "\r\nContent-Length: " + std::to_string(text.size()) + "\r\n\r\n" + text;
  }
  if (send(socket.get(), text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text)) return "";
  std::array<char, 64 << 10> block;
  for (text.clear(); !text.ends_with(assertion.empty() ? "}}\n" : "}}");) {
    const ssize_t count = recv(socket.get(), block.data(), block.size(), 0);
    if (count <= 0) return "";
    text.append(block.data(), count);
  }
  return text;
}

/// Returns whether the answer has this id and starts with `expected`.
bool call(const Descriptor& socket, const std::string& assertion, const std::string& tool, const std::string& code,
          const std::string& expected, long id = 1) {
  const std::string id_member = R"("id":)" + std::to_string(id);
  const std::string request = R"({"jsonrpc":"2.0",)" + id_member + R"(,"method":"tools/call","params":{"name":")" +
                              tool + R"(","arguments":{"code":")" + code + "\"}}}\n";
  return exchange(socket, assertion, request)
             .find(id_member + R"(,"result":{"content":[{"type":"text","text":")" + expected) != std::string::npos;
}

/// The sides take turns, so that a busy machine slows all three.
void compare(const std::string& name, int rounds, const std::array<std::function<bool()>, 3>& sides) {
  std::array<std::vector<double>, 3> times;
  for (int turn = -9; turn < 3 * rounds; ++turn) {
    const int side = (turn + 9 + (turn + 9) / 3) % 3;
    // Lets the pool refill.
    std::this_thread::sleep_for(8ms);
    const Clock::time_point start = Clock::now();
    if (!sides[side]()) throw std::runtime_error(name + " gave a wrong answer");
    if (turn >= 0) times[side].push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  for (std::vector<double>& side : times) std::ranges::sort(side);
  for (const auto& [label, rank] : {std::pair{"median", rounds / 2}, {"fastest tenth", rounds / 10}}) {
    const double library = times[0][rank];
    std::printf("%-8s%-15slibrary %7.3f ms   stdio %7.3f (%+3.0f%%)   HTTP %7.3f (%+3.0f%%)\n", name.c_str(), label,
                library, times[1][rank], 100 * (times[1][rank] / library - 1), times[2][rank],
                100 * (times[2][rank] / library - 1));
  }
}

/// Of the service and its workers.
long resident_kib(pid_t pid, bool with_children = true) {
  const std::string folder = "/proc/" + std::to_string(pid);
  const std::string status = read_file(folder + "/status");
  long total = std::stol(status.substr(status.find("VmRSS:") + 6));
  if (!with_children) return total;
  for (const auto& thread : std::filesystem::directory_iterator(folder + "/task")) {
    std::ifstream children(thread.path() / "children");
    for (pid_t child = 0; children >> child;) total += resident_kib(child, false);
  }
  return total;
}

long crowd(const Service& service, const std::string& assertion, std::chrono::seconds length) {
  std::atomic<long> right = 0;
  std::atomic<long> wrong = 0;
  const Clock::time_point start = Clock::now();
  std::vector<std::jthread> clients(32);
  for (std::size_t who = 0; who < clients.size(); ++who) {
    clients[who] = std::jthread([&, who, socket = service.connection()] {
      for (long id = 0; id < 100'000 && wrong == 0 && Clock::now() < start + length; ++id) {
        const std::string mark = std::to_string(who) + " " + std::to_string(id);
        ++(call(socket, assertion, "echo", mark, mark + "\\n\"", id) ? right : wrong);
      }
    });
  }
  for (int sixth = 1; sixth <= 6; ++sixth) {
    std::this_thread::sleep_until(start + std::chrono::milliseconds(length) * sixth / 6 - 100ms);
    std::printf("32 clients: %7ld right, %ld wrong or lost, %ld KiB\n", right.load(), wrong.load(),
                resident_kib(service.pid));
  }
  clients.clear();
  return wrong;
}

}  // namespace

int main(int count, char** arguments) {
  const int rounds = count > 1 ? std::stoi(arguments[1]) : 300;
  const std::chrono::seconds length(count > 2 ? std::stoi(arguments[2]) : 60);
  // As in a worker, so that the library's side is not charged for page faults that the service is spared.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  const weir::test::ScratchDir scratch;
  const std::string folder = scratch.path();
  std::filesystem::create_directory(folder + "/files");
  for (int file = 0; file < 100; ++file) {
    std::ofstream(folder + "/files/" + std::to_string(file)) << std::string(4000, 'x') << "\nneedle\n";
  }
  std::ofstream(folder + "/tools.yaml") << tools;
  const std::string assertion = make_assertion(folder + "/keys.json");
  const Service stdio(folder, false);
  const Service http(folder, true);
  const Descriptor client = http.connection();

  const weir::Sandbox sandbox({.pool = 2});
  const weir::Slot code = weir::slot::text("code");
  const auto row = [&](const std::string& tool, const weir::Command& command, const std::string& text,
                       const std::string& start) {
    if (rounds == 0) return;
    compare(tool, rounds,
            {[&] { return command.run({text})->out.starts_with(start); },
             [&] { return call(stdio.stdio, "", tool, text, start); },
             [&] { return call(client, assertion, tool, text, start); }});
  };
  const weir::Command echo(sandbox, {"echo", code});
  row("echo", echo, "hello", "hello");
  // What any service must add to that: the trip over the transport, and the check of the assertion.
  const auto ping_and_echo = [&](const Descriptor& socket, const std::string& token) {
    const std::string answer = exchange(socket, token, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n");
    return answer.find("result") != std::string::npos && echo.run({"hello"}).ok();
  };
  if (rounds > 0) {
    compare("floor", rounds,
            {[&] { return echo.run({"hello"}).ok(); }, [&] { return ping_and_echo(stdio.stdio, ""); },
             [&] { return ping_and_echo(client, assertion); }});
  }
  row("grep", weir::Command(sandbox, {"grep", "-r", code, "."}, {.root = weir::Root(folder + "/files")}), "needle",
      "./");
  row("bash", weir::Command(sandbox, {"bash", "-c", R"sh(eval "$(cat)")sh"}, {.input = code}), "seq 1000 | sort -r",
      "999");
  row("python", weir::Command(sandbox, {"python3"}, {.input = code}), "print(6 * 7)", "42");
  row("large", weir::Command(sandbox, {"seq", code}), "150000", "1");
  return length == 0s || crowd(http, assertion, length) == 0 ? 0 : 1;
}
