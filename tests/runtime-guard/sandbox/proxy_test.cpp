// Named origins, through the proxy. Every server is one that the test starts on loopback.
#include <sys/socket.h>

#include <thread>

#include "tests/runtime-guard/sandbox/support.hpp"

namespace weir::test {
namespace {

/// Answers each request with the request's own head, then `padding` dots.
class EchoServer {
 public:
  explicit EchoServer(std::size_t padding = 0) : padding_(padding) {}
  ~EchoServer() { shutdown(listener_.get(), SHUT_RDWR); }

  std::string authority() const { return "127.0.0.1:" + std::to_string(port_); }
  std::string origin() const { return "http://" + authority(); }
  int port() const { return port_; }
  int connections() const { return connections_; }

 private:
  void serve() {
    while (const Descriptor client{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
      ++connections_;
      std::string head;
      for (char byte = 0; !head.ends_with("\r\n\r\n") && recv(client.get(), &byte, 1, 0) == 1;) head += byte;
      const std::string answer = "HTTP/1.0 200 OK\r\n\r\n" + head + std::string(padding_, '.');
      ::send(client.get(), answer.data(), answer.size(), MSG_NOSIGNAL);
    }
  }

  std::size_t padding_;
  int port_ = 0;
  std::atomic<int> connections_ = 0;
  Descriptor listener_ = listen_on_loopback(port_);
  std::jthread thread_{[this] { serve(); }};
};

/// The status code that the proxy gives each request.
std::string statuses(const Sandbox& sandbox, const Words& requests) {
  Words command = python(R"(
for request in sys.argv[1:]:
    proxy = socket.socket(); proxy.connect(("127.0.0.1", 3128))
    proxy.sendall(request.encode() + b"\r\n\r\n")
    print(proxy.recv(12, socket.MSG_WAITALL)[9:].decode(), end=" ")
)");
  command.insert(command.end(), requests.begin(), requests.end());
  return output_of(sandbox.run({command}).value());
}

TEST(Proxy, CarriesRequestsAndTunnelsToANamedOrigin) {
  const EchoServer named(3'000'000);
  const Sandbox sandbox({.allowed_origins = {named.origin()}, .pool = 1});
  const std::string plain =
      output_of(sandbox.run({{"curl", "-sS", "-HHost: other.invalid", named.origin() + "/a?b=c"}}).value());
  EXPECT_THAT(plain.substr(0, 200), testing::StartsWith("GET /a?b=c HTTP/1.1\r\nHost: " + named.authority() + "\r\n"));
  EXPECT_THAT(plain.substr(0, 200), Not(testing::ContainsRegex("other.invalid|Proxy-")));
  EXPECT_GT(plain.size(), 3'000'000);
  EXPECT_GT(output_of(sandbox.run({{"curl", "-sS", "--proxytunnel", named.origin()}}).value()).size(), 3'000'000);
}

TEST(Proxy, RefusesEveryOtherOrigin) {
  const EchoServer named;
  const EchoServer other;
  const Sandbox sandbox({.allowed_origins = {named.origin()}});
  const SandboxResult result = sandbox.run({{"curl", "-sf", other.origin() + "/?token=secret"}}).value();
  EXPECT_EQ(result.status, 22);
  EXPECT_THAT(result.refused_connections, testing::ElementsAre(testing::StartsWith(other.authority() + ": ")));
  EXPECT_EQ(statuses(sandbox, {"CONNECT " + other.authority() + " HTTP/1.1",
                               "GET " + named.origin() + "@" + other.authority() + "/ HTTP/1.1",
                               "GET " + other.origin() + "#@" + named.authority() + "/ HTTP/1.1",
                               "GET http://localhost:" + std::to_string(named.port()) + "/ HTTP/1.1",
                               "GET " + named.origin() + "/ HTTP/1.1"}),
            "403 403 403 403 200 ");
  EXPECT_EQ(other.connections(), 0);
  EXPECT_EQ(named.connections(), 1);
  EXPECT_EQ(sandbox.run({{"curl", "-s", "--noproxy", "*", named.origin()}})->status, 7);
}

TEST(Proxy, RefusesALocalAddressUnlessItIsNamed) {
  const EchoServer server;
  const std::string port = std::to_string(server.port());
  // The same address, however it is spelled.
  const Words requests = {"GET http://localhost:" + port + " HTTP/1.1", "CONNECT 127.1:" + port + " HTTP/1.1",
                          "GET " + server.origin() + "?a HTTP/1.1"};
  EXPECT_EQ(statuses(Sandbox({.allowed_origins = {"http://*:" + port}}), requests), "403 403 403 ");
  EXPECT_EQ(server.connections(), 0);
  EXPECT_EQ(statuses(Sandbox({.allowed_origins = {"http://*:" + port}, .allowed_addresses = {"127.0.0.1"}}), requests),
            "200 200 200 ");
}

TEST(Proxy, RefusesWhatAServerMightReadDifferently) {
  const EchoServer named;
  const std::string line = "GET " + named.origin() + "/ HTTP/1.1\r\n";
  EXPECT_EQ(
      statuses(Sandbox({.allowed_origins = {named.origin()}}),
               {line + "A: b\nHost: other.invalid", line + "Host : other.invalid", line + "A: b\r\n folded",
                line + "no-colon", "GET / HTTP/1.1", "GET " + named.origin() + "/ HTTP/2", "", "CONNECT  HTTP/1.1"}),
      "400 400 400 400 400 400 400 403 ");
  EXPECT_EQ(named.connections(), 0);
}

TEST(Proxy, RefusesABadOriginWhenDeclared) {
  for (const char* origin : {"", "*", "ftp://files.invalid", "https://"}) {
    EXPECT_THROW(Sandbox({.allowed_origins = {origin}}), Refused) << origin;
  }
  EXPECT_THROW(Sandbox({.tier = SandboxTier::weaker_without_namespaces, .allowed_origins = {"https://a.invalid"}}),
               Refused);
}

}  // namespace
}  // namespace weir::test
