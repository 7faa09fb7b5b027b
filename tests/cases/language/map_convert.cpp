// A document is converted to containers.
#include "prelude.hpp"

struct Step { string line; };
void from_json(const json& j, Step& s) { s.line = j.at("line"); }
void tool(const json& args) {
  for (const auto& [k, v] : args.get<std::map<string, string>>())
    RUN(v);  // expect: shell
  for (const auto& s : args.get<std::vector<Step>>())
    RUN(s.line);  // expect: shell
  RUN(args.get<std::vector<std::vector<Step>>>()[0][0].line);  // expect: shell
  RUN((args.get<std::pair<string, Step>>().second.line));  // expect: shell
  RUN(args.value("steps", std::vector<Step>{})[0].line);  // expect: shell
  std::unordered_map<string, Step> u; args.get_to(u);
  RUN(u["a"].line);  // expect: shell
  
}
int main() { return serve(tool); }
