#include "weir/url.hpp"

#include <dlfcn.h>
#include <netdb.h>
#include <netinet/in.h>

#include <atomic>
#include <semaphore>
#include <thread>

#include "tests/runtime-guard/mappers/support.hpp"
#include "weir/descriptor.hpp"

namespace {
std::binary_semaphore name_server_wakes(0);
std::atomic<bool> name_server_answered;
}  // namespace

/// Stands in for a name server that is silent about one name.
extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* hints, addrinfo** found) {
  if (!name || std::string_view(name) != "silent.test") {
    return reinterpret_cast<decltype(&getaddrinfo)>(dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, hints, found);
  }
  if (name_server_wakes.try_acquire_for(std::chrono::seconds(20))) name_server_wakes.release();
  name_server_answered = true;
  return EAI_AGAIN;
}

namespace weir::test {
namespace {

/// On loopback. It echoes each request, and redirects too when it has a `location`. It never answers "/stall".
class Server {
 public:
  explicit Server(const std::string& location = "") {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    EXPECT_TRUE(bind(listener_.get(), generic, size) == 0 && listen(listener_.get(), 8) == 0);
    getsockname(listener_.get(), generic, &size);
    port = std::to_string(ntohs(address.sin_port));
    origin = "http://127.0.0.1:" + port;
    thread_ = std::jthread([this, location] {
      while (const Descriptor peer{accept(listener_.get(), nullptr, nullptr)}) answer(peer.get(), location);
    });
  }
  ~Server() { shutdown(listener_.get(), SHUT_RDWR); }

  std::string port;
  std::string origin;
  std::atomic<int> connections = 0;

 private:
  void answer(int peer, const std::string& location) {
    ++connections;
    std::string request;
    for (char byte = 0;
         (!request.ends_with("\r\n\r\n") || request.starts_with("GET /stall")) && read(peer, &byte, 1) == 1;)
      request += byte;
    const std::string reply =
        (location.empty() ? "HTTP/1.0 200 OK" : "HTTP/1.0 302 Found\r\nLocation: " + location) + "\r\n\r\n" + request;
    send(peer, reply.data(), reply.size(), MSG_NOSIGNAL);
  }

  Descriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::jthread thread_;
};

std::string decoded(std::string text) {
  for (std::size_t at = 0; (at = text.find('%', at)) != text.npos; ++at) {
    text.replace(at, 3, 1, static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16)));
  }
  return text;
}

TEST(Url, AnyBytesArriveAsOneValueOrAreRefused) {
  const std::string base = "https://a.test/n/";
  const Url url(base + "{v}?q={v}");
  for (const std::string& text : awkward_texts(1000)) {
    const Result<std::string> filled = url.fill({text});
    ASSERT_TRUE(filled || text.empty() || text.find('.') != text.npos) << text;
    if (!filled) continue;
    const std::string segment = filled->substr(base.size(), filled->find('?') - base.size());
    ASSERT_EQ(*filled, (base + segment).append("?q=").append(segment));
    ASSERT_EQ(segment.find_first_of("/\\&#= "), segment.npos);
    ASSERT_EQ(decoded(segment), text);
  }
}

TEST(Url, FillsPathsListsAndOptionalParameters) {
  const Url url("https://a.test/{p}?n={n}&tag={tags}",
                {slot::path("p"), slot::integer("n", 1, 9).optional(), slot::text("tags").list()});
  EXPECT_EQ(*url.fill({"a/b c", nullptr, std::vector{"x", "&"}}), "https://a.test/a/b%20c?tag=x&tag=%26");
  EXPECT_EQ(rule_of(url.fill({"a/../b", 1, "x"})), "segment");
  for (const char* text : {"https://{h}/", "https://a.test{p}", "{u}", "https://a.test:{n}/"}) {
    EXPECT_EQ(rule_on_declaring<Url>(text), "unsafe-place") << text;
  }
  const Url any = Url::within({"https://a.test"});
  EXPECT_TRUE(any.fill({"https://A.test/x"}));
  for (const char* text :
       {"https://a.test@b.test/", "https://b.test#@a.test", "https://a.test.b.test", "file:///x", "a.test"}) {
    EXPECT_FALSE(any.fill({text})) << text;
  }
}

TEST(Url, ChecksTheAddressOfEveryRedirect) {
  const Server last;
  const Server first("http://localhost:" + last.port + "/end");
  UrlOptions options{.headers = {"Authorization: token"}};
  EXPECT_EQ(rule_of(Url(first.origin, {}, options).fetch()), "origin");
  options.origins = {"http://*:" + last.port};
  EXPECT_EQ(rule_of(Url(first.origin, {}, options).fetch()), "address");
  EXPECT_EQ(rule_of(Url::within(options.origins).fetch({last.origin})), "address");
  EXPECT_EQ(last.connections, 0);

  options.addresses = {"127.0.0.1"};
  const Response response = *Url(first.origin, {}, options).fetch();
  EXPECT_EQ(response.status, 200);
  EXPECT_THAT(response.body,
              testing::AllOf(testing::StartsWith("GET /end "), testing::Not(testing::HasSubstr("token"))));
  EXPECT_THAT(Url(last.origin, {}, options).fetch()->body, testing::HasSubstr("token"));
}

TEST(Url, FollowsARedirectThatIsNotEncoded) {
  const Server last;
  const Server first(last.origin + "/my café%21");
  const Result<Response> response = Url(first.origin, {}, {.origins = {last.origin}}).fetch();
  ASSERT_EQ(rule_of(response), "allowed");
  EXPECT_THAT(response->body, testing::ContainsRegex("^GET /my%20caf%[cC]3%[aA]9%21 "));
  EXPECT_EQ(rule_of(Url(Server("/a b").origin).fetch()), "redirects");
  EXPECT_EQ(rule_of(Url(Server("other://a b").origin).fetch()), "url");
}

TEST(Url, DoesNotOutwaitItsTimeLimitForANameServer) {
  EXPECT_EQ(rule_of(Url("http://silent.test", {}, {.timeout = std::chrono::milliseconds(50)}).fetch()), "time-limit");
  EXPECT_FALSE(name_server_answered);
  name_server_wakes.release();
}

TEST(Url, KeepsToItsLimits) {
  const Server server;
  const Server looping("/again");
  EXPECT_EQ(rule_of(Url(server.origin, {}, {.max_bytes = 10}).fetch()), "too-large");
  EXPECT_EQ(rule_of(Url(server.origin + "/stall", {}, {.timeout = std::chrono::milliseconds(50)}).fetch()),
            "time-limit");
  EXPECT_EQ(rule_of(Url(looping.origin).fetch()), "redirects");
}

}  // namespace
}  // namespace weir::test
