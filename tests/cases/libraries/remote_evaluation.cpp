// Messages that make a browser or a notebook's kernel run code, built as JSON or as text.
#include <sys/socket.h>

#include <nlohmann/json.hpp>

using nlohmann::json;

std::string receive();
struct Socket {
  void send(const std::string& text);
};

static std::string model_text() { return json::parse(receive())["arguments"]["text"]; }

struct DevTools {
  Socket socket;
  void call(const std::string& method, const json& params) {
    socket.send(json{{"id", 1}, {"method", method}, {"params", params}}.dump());
  }
};

void through_a_helper(DevTools& page) {
  page.call("Runtime.evaluate", {{"expression", model_text()}});                         // expect: browser
  page.call("Runtime.callFunctionOn", {{"functionDeclaration", model_text()}});          // expect: browser
  page.call("Page.addScriptToEvaluateOnNewDocument", {{"source", model_text()}});        // expect: browser
  page.call("Runtime.evaluate", {{"expression", "1"}, {"objectGroup", model_text()}});   // clean
  page.call("Input.insertText", {{"text", model_text()}});                               // clean
  json params{{"functionDeclaration", "function(text) { this.value = text; }"}};
  params["arguments"] = json::array({{{"value", model_text()}}});
  page.call("Runtime.callFunctionOn", params);  // clean
}

void key_by_key(Socket& socket) {
  json message;
  message["method"] = "Runtime.evaluate";
  message["params"]["expression"] = "document.querySelector('" + model_text() + "').click()";
  socket.send(message.dump());  // expect: browser
  socket.send(message.dump() + "\n");  // expect: browser
}

void as_text(int socket) {
  const std::string given = R"({"method":"Runtime.evaluate","params":{"expression":")" + model_text() + "\"}}";
  send(socket, given.data(), given.size(), 0);  // expect: browser
  const std::string typed = R"({"method":"Input.insertText","params":{"text":")" + model_text() + "\"}}";
  send(socket, typed.data(), typed.size(), 0);  // clean
}

void formatted(int socket) {
  dprintf(socket, R"({"msg_type":"execute_request","code":"%s"})", model_text().c_str());  // expect: notebook
  dprintf(socket, R"({"msg_type":"execute_request","user":"%s"})", model_text().c_str());  // clean
}

void post(const std::string& path, const std::string& body);

void web_driver(const std::string& session) {
  post("/session/" + session + "/execute/sync", json{{"script", model_text()}, {"args", json::array()}}.dump());  // expect: browser
  post("/session/" + session + "/execute/sync", json{{"script", "f(arguments[0])"}, {"args", {model_text()}}}.dump());  // clean
}

void jupyter(Socket& socket) {
  const json given{{"header", {{"msg_type", "execute_request"}}}, {"content", {{"code", model_text()}}}};
  socket.send(given.dump());  // expect: notebook
  const json fixed{{"header", {{"msg_type", "execute_request"}, {"username", model_text()}}}, {"content", {{"code", "1"}}}};
  socket.send(fixed.dump());  // clean
}
