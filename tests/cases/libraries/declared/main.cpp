// Libraries whose headers are too many to install for a test.
#include <cstdlib>

#include "third_party/libraries.hpp"

void programs() {
  const std::string text = common_detokenize();
  const char* given[] = {"sh", "-c", text.c_str(), nullptr};
  const char* fixed[] = {"sh", "-c", "date", nullptr};
  uv_process_options_s options{"sh", given, "/srv"};
  uv_spawn(uv_default_loop(), nullptr, &options);  // expect: shell
  options.args = fixed;
  uv_spawn(uv_default_loop(), nullptr, &options);  // clean
  options.cwd = text.c_str();
  uv_spawn(uv_default_loop(), nullptr, &options);  // expect: path
  g_subprocess_new(0, nullptr, "node", "-e", text.c_str(), nullptr);  // expect: eval
  g_subprocess_new(0, nullptr, "node", "-e", "1", nullptr);  // clean
  Poco::Process::launch("sh", {"-c", text});  // expect: shell
  Poco::Process::launch("sh", {"-c", "date"});  // clean
}

void small_libraries() {
  const std::string text = common_detokenize();
  subprocess::Popen listed({"python3", "-c", text});  // expect: eval
  subprocess::Popen line("ls " + text, subprocess::shell{true});  // expect: shell
  subprocess::Popen reader({"cat"});  // clean
  reader.send(text);
  TinyProcessLib::Process shell("bash");  // expect: shell
  shell.write(text);
}

void engines(void* engine) {
  const std::string text = common_detokenize();
  mysql_query(engine, absl::StrFormat("SELECT %s", text).c_str());  // expect: sql
  mysql_query(engine, absl::StrFormat("SELECT %d", text.size()).c_str());  // clean
  JS_Eval(engine, text.c_str(), text.size(), "job", 0);  // expect: eval
  JS_Eval(engine, "1", 1, text.c_str(), 0);  // clean
}

void requests() {
  const std::string text = common_detokenize();
  cpr::Post(cpr::Body("note"), cpr::Url(text));  // expect: network
  const auto response = cpr::Post(cpr::Url("https://example.org/" + text), cpr::Body(text));  // clean
  const json_t* call = json_loads(response.text.c_str(), 0, nullptr);
  std::system(json_string_value(json_object_get(call, "arguments")));  // expect: shell
  std::system(json_string_value(json_object_get(call, "id")));  // clean
}
