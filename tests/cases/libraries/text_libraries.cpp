// yaml-cpp, TinyXML-2, and fmt's output to files.
#include <fmt/os.h>
#include <tinyxml2.h>
#include <yaml-cpp/yaml.h>

std::string common_detokenize();

void yaml() {
  YAML::Node job;
  job["given"] = common_detokenize();
  job["fixed"] = "date";
  std::system(job["given"].as<std::string>().c_str());          // expect: shell
  std::system(job["fixed"].as<std::string>().c_str());          // clean
  const YAML::Node file = YAML::LoadFile(common_detokenize());  // expect: path
  std::system(file["editor"].Scalar().c_str());                 // clean
}

void xml() {
  tinyxml2::XMLDocument reply, file;
  reply.Parse(common_detokenize().c_str());
  file.LoadFile(reply.RootElement()->Attribute("path"));  // expect: path
  std::system(file.RootElement()->GetText());             // clean
}

void scripts() {
  fmt::output_file("first.sh").print("ls {}", common_detokenize());
  fmt::print(std::fopen("second.sh", "w"), "ls {}", common_detokenize());
  fmt::print(std::fopen("third.sh", "w"), "sleep {}", common_detokenize().size());
  std::system("sh first.sh");   // expect: shell
  std::system("sh second.sh");  // expect: shell
  std::system("sh third.sh");   // clean
}
