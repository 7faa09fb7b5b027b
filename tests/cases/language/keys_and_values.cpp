// A test of a key proves nothing of its value, nor one of an element or a part anything of the rest.
#include <set>
#include <string_view>
#include "prelude.hpp"

struct Pair { string key, value; };
const std::set<string> allowed{"ls", "date"};
bool first_word_is_allowed(std::string_view line) { line = line.substr(0, line.find(' ')); return line == "ls"; }
bool is_allowed_after_trim(string line) { line.erase(line.find(' ')); return line == "ls"; }
int kind_of(const string& word) { if (word == "ls") return 1; if (word.size() > 3) return 2; return 0; }
int status_of(const string& word) { if (word == "ls") return 0; return -1; }
bool lenient(const string& word, bool force) { if (word == "ls") return true; return force; }
bool remembered = false;
void warn(const string& word) { if (word != "ls" && std::rand()) throw 1; }

void tool(const json& args) {
  for (auto& [key, value] : args.items()) {
    if (key == "line") RUN(value);  // expect: shell
  }
  for (auto& item : args.items()) {
    if (item.key() == "line") RUN(item.value());  // expect: shell
  }
  for (auto it = args.begin(); it != args.end(); ++it) {
    if (it.key() == "line") RUN(*it);  // expect: shell
  }
  for (const auto& [key, value] : args.get<std::map<string, string>>()) {
    if (key == "line") RUN(value);  // expect: shell
  }
  const string line = args["line"];
  if (first_word_is_allowed(line)) RUN(line);  // expect: shell
  if (is_allowed_after_trim(line)) RUN(line);  // expect: shell
  if (kind_of(line)) RUN(line);  // expect: shell
  if (status_of(line) == 0) RUN(line);
  if (status_of(line)) RUN(line);  // expect: shell
  if (lenient(line, args["force"])) RUN(line);  // expect: shell
  std::string_view view = line;
  view.remove_suffix(view.size() - 2);
  if (view == "ls") RUN(line);  // expect: shell
  const std::vector<string> words = args["words"];
  if (std::any_of(words.begin(), words.end(), [](const string& word) { return word == "ls"; })) RUN(words[1]);  // expect: shell
  if (words[0] == "ls") RUN(words[1]);  // expect: shell
  int listed = 0;
  for (const string& word : words) if (word == "ls") listed = 1;
  if (listed) RUN(words.back());  // expect: shell
  string last;
  bool seen = false;
  for (const string& word : words) { last = word; if (last == "ls") seen = true; }
  if (seen) RUN(last);  // expect: shell
  int count = 0;
  if (line == "ls") count = 1;
  count += words.size();
  if (count) RUN(line);  // expect: shell
  int flag = 0;
  if (line == "ls") flag = 1;
  [&] { flag = std::rand(); }();
  if (flag) RUN(line);  // expect: shell
  int read = 0;
  if (line == "ls") read = 1;
  std::cin >> read;
  if (read) RUN(line);  // expect: shell
  warn(line);
  RUN(line);  // expect: shell
  const std::filesystem::path path = line;
  if (path.extension() == ".txt") unlink(path.c_str());  // expect: path
  if (path.filename().string() == "notes") unlink(path.c_str());  // expect: path
  if (path.lexically_normal() == "notes") RUN(path.string());  // expect: shell
  std::istringstream stream(line);
  string word;
  stream >> word;
  if (allowed.count(word)) RUN(line);  // expect: shell
  if (line[0] == 'l') RUN(line);  // expect: shell
  std::optional<string> maybe = line;
  if (maybe == std::nullopt) return;
  RUN(*maybe);  // expect: shell
  if (args["type"] == "ls") RUN(args["other"]);  // expect: shell
  if (args.value("a", "") == "ls") RUN(args["b"]);  // expect: shell
}
int main() { return serve(tool); }
