// An MCP server on cpp-httplib, and a client that streams.
#include <httplib.h>
#include "prelude.hpp"

int main() {
  httplib::Server server;
  server.Post("/mcp", [](const httplib::Request& in, httplib::Response& out) {
    const json args = json::parse(in.body)["params"]["arguments"];
    out.set_chunked_content_provider("text/event-stream", [args](size_t, httplib::DataSink&) {
      return RUN(args["x"]) == 0;  // expect: shell
    });
  });
  httplib::Client client("http://localhost:11434");
  string all; httplib::Request ask;
  ask.content_receiver = [&](const char* p, size_t n, uint64_t, uint64_t) { all += json::parse(string(p, n))["message"]["content"].get<string>(); return true; };
  client.send(ask);
  RUN(all);  // expect: shell
}
