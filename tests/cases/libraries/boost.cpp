// Boost's JSON, Process, Filesystem and Asio.
#include <boost/asio/post.hpp>
#include <boost/filesystem/fstream.hpp>
#include <boost/json.hpp>
#include <boost/process.hpp>

namespace bp = boost::process;

std::string receive();

static std::string model_text() {
  return boost::json::value_to<std::string>(boost::json::parse(receive()).at("arguments").at("text"));
}

void documents() {
  boost::json::object job{{"fixed", "date"}, {"first", model_text()}};
  job["given"] = model_text();
  std::system(job["first"].as_string().c_str());  // expect: shell
  std::system(job.at("given").as_string().c_str());            // expect: shell
  std::system(job.if_contains("fixed")->as_string().c_str());  // clean
}

void processes() {
  const std::string text = model_text();
  bp::ipstream output;
  bp::system("ls " + text);                                                    // expect: exec
  bp::system(text, bp::shell);                                                 // expect: shell
  bp::child shell(bp::search_path("sh"), "-c", text, bp::std_out > output);    // expect: shell
  bp::child python(bp::exe = "python3", bp::args = {"-c", text.c_str()});      // expect: eval
  bp::child fixed(bp::search_path("sh"), "-c", "date", bp::std_out > output);  // clean
  bp::system("date", bp::start_dir = text);                                    // expect: path
}

void files() {
  boost::filesystem::ofstream named(boost::filesystem::path("/srv") / model_text());  // expect: path
  boost::filesystem::ofstream fixed("/srv/notes");                                    // clean
  fixed << model_text();
}

void handlers(boost::asio::io_context& context) {
  const std::string text = model_text(), fixed = "date";
  boost::asio::post(context, [text, fixed] {
    std::system(text.c_str());   // expect: shell
    std::system(fixed.c_str());  // clean
  });
}
