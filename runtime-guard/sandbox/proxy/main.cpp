// weir-proxy: a task's only way out. It runs on the host, and accepts on a socket that lies in the task's network.
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <semaphore>
#include <thread>

#include "runtime-guard/sandbox/proxy/gate.hpp"
#include "runtime-guard/sandbox/wire.hpp"

namespace weir::sandbox {
namespace {

constexpr std::size_t most_head_bytes = 64 << 10;
constexpr std::size_t most_refusals = 32;
constexpr std::ptrdiff_t most_connections = 128;

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

void relay(int from, int to, std::string_view first) {
  std::array<char, 64 << 10> buffer;
  bool open = send_all(to, first);
  for (ssize_t count = 0; open && (count = recv(from, buffer.data(), buffer.size(), 0)) > 0;) {
    open = send_all(to, {buffer.data(), static_cast<std::size_t>(count)});
  }
  shutdown(to, SHUT_WR);
}

struct Head {
  std::string method;
  std::string target;
  std::string version;
  /// Those to pass on, each with its line end.
  std::string headers;
  /// What arrived after the head.
  std::string rest;
};

bool is_for_the_proxy(const std::string& header) {
  return std::ranges::any_of(std::array{"host:", "proxy-", "connection:", "keep-alive:"}, [&](const char* name) {
    return strncasecmp(header.c_str(), name, std::strlen(name)) == 0;
  });
}

/// Strict, so that no server can read other headers in it than this does.
std::optional<Head> read_head(int client) {
  std::string text;
  std::size_t end = 0;
  for (std::array<char, 4096> buffer; (end = text.find("\r\n\r\n")) == std::string::npos;) {
    const ssize_t count = recv(client, buffer.data(), buffer.size(), 0);
    if (count <= 0 || text.size() > most_head_bytes) return std::nullopt;
    text.append(buffer.data(), count);
  }
  Head head{.rest = text.substr(end + 4)};
  for (std::size_t at = 0; at <= end;) {
    const std::string line = text.substr(at, text.find("\r\n", at) - at);
    const std::size_t space = line.find_first_of(" \t");
    if (std::ranges::any_of(line, [](unsigned char byte) { return byte < ' ' && byte != '\t'; })) return std::nullopt;
    if (at == 0) {
      const std::size_t last = line.rfind(' ');
      if (std::ranges::count(line, ' ') != 2 || line.find('\t') != std::string::npos) return std::nullopt;
      head.method = line.substr(0, space);
      head.target = line.substr(space + 1, last - space - 1);
      head.version = line.substr(last + 1);
    } else if (line.find(':') >= space) {
      return std::nullopt;
    } else if (!is_for_the_proxy(line)) {
      head.headers += line + "\r\n";
    }
    at += line.size() + 2;
  }
  if (head.version != "HTTP/1.1" && head.version != "HTTP/1.0") return std::nullopt;
  return head;
}

/// Without any user name, which may hold a secret.
std::string describe(std::string_view authority) {
  std::string text(authority.substr(authority.rfind('@') + 1, 100));
  std::ranges::replace_if(text, [](unsigned char byte) { return byte <= ' ' || byte > '~'; }, '?');
  return text;
}

/// The connection stays with one server, so the client is made to open another for its next request.
std::string forwarded(const Head& head, const std::string& authority, const std::string& resource) {
  return head.method + (resource.starts_with('/') ? " " : " /") + resource + " " + head.version +
         "\r\nHost: " + authority + "\r\nConnection: close\r\n" + head.headers + "\r\n";
}

class Server {
 public:
  explicit Server(const ProxyRules& rules) : policy_(rules.origins, rules.addresses) {}

  void accept_forever(int listener) {
    while (true) {
      free_slots_.acquire();
      std::thread([this, client = Descriptor(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC))] {
        if (client) serve(client.get());
        free_slots_.release();
      }).detach();
    }
  }

  ProxyRefusals refusals() {
    const std::scoped_lock lock(mutex_);
    return refusals_;
  }

 private:
  void serve(int client) {
    const std::optional<Head> head = read_head(client);
    const bool tunnel = head && head->method == "CONNECT";
    if (!head || (!tunnel && !head->target.starts_with("http://"))) {
      return refuse(client, "400 Bad Request", "a request: it is not HTTP for a proxy");
    }
    const std::string target = tunnel ? head->target : head->target.substr(std::string_view("http://").size());
    const std::string authority = target.substr(0, target.find_first_of("/?#"));
    const Result<Descriptor> opened = connect_if_allowed(policy_, authority, tunnel);
    if (!opened) {
      return refuse(client, opened.refusal().rule == unreachable ? "502 Bad Gateway" : "403 Forbidden",
                    describe(authority) + ": " + opened.refusal().reason);
    }
    const std::string request = tunnel ? "" : forwarded(*head, authority, target.substr(authority.size()));
    const int server = opened->get();
    const std::jthread upload(relay, client, server, request + head->rest);
    relay(server, client, tunnel ? "HTTP/1.1 200 Connection established\r\n\r\n" : "");
  }

  void refuse(int client, const std::string& status, const std::string& reason) {
    {
      const std::scoped_lock lock(mutex_);
      std::vector<std::string>& lines = refusals_.lines;
      if (lines.size() < most_refusals && std::ranges::count(lines, reason) == 0) lines.push_back(reason);
    }
    send_all(client, "HTTP/1.1 " + status + "\r\nConnection: close\r\n\r\nWeir's proxy refused " + reason + "\n");
  }

  const NetworkPolicy policy_;
  std::counting_semaphore<most_connections> free_slots_{most_connections};
  std::mutex mutex_;
  ProxyRefusals refusals_;  ///< Guarded by mutex_.
};

[[noreturn]] void serve_caller() {
  const Descriptor caller = open_parent();
  std::vector<Descriptor> listener;
  Server server(receive<ProxyRules>(STDIN_FILENO, listener).value());
  std::thread(&Server::accept_forever, &server, listener.at(0).get()).detach();
  std::vector<Descriptor> none;
  while (send(STDIN_FILENO, server.refusals()) && await_message(STDIN_FILENO, caller.get(), POLLIN) &&
         receive<ProxyRefusals>(STDIN_FILENO, none)) {
  }
  // Connections end with the process.
  _exit(0);
}

}  // namespace
}  // namespace weir::sandbox

int main(int count, char** arguments) {
  _exit(weir::sandbox::run_helper(count, arguments, weir::sandbox::serve_caller));
}
