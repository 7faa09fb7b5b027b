// process sources
#include <algorithm>
#include <any>
#include <array>
#include <cstdlib>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <ranges>
#include <regex>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

using std::string;
static string model() { return getenv("X"); }
#define RUN(text) std::system(string(text).c_str())

void sequences() {
  std::vector<string> words = {"ls", model()}, fixed = {"ls"};
  RUN(words[0]);
  RUN(words[1]);  // expect: shell
  for (const string& word : words) RUN(word);  // expect: shell
  for (auto it = fixed.begin(); it != fixed.end(); ++it) RUN(*it);
  words.erase(words.begin());
  RUN(words[0]);  // expect: shell
  words.clear();
  words.push_back("ls");
  RUN(words.back());
  string& first = fixed[0];
  first += model();
  RUN(fixed.front());  // expect: shell
  const std::array<string, 2> pair = {"ls", model()};
  RUN(pair[0]);
  RUN(std::span(pair)[1]);  // expect: shell
}

void maps() {
  std::map<string, string> settings = {{"command", "ls"}}, by_key;
  settings["note"] = model();
  RUN(settings["command"]);
  RUN(settings.at("note"));  // expect: shell
  RUN(settings.find("note")->second);  // expect: shell
  by_key.emplace(model(), "ls");
  for (const auto& [key, value] : by_key) {
    RUN(key);  // expect: shell
    RUN(value);
  }
}

void algorithms() {
  const std::vector<string> untrusted = {model()}, trusted = {"ls"};
  std::vector<string> copied, mapped, replaced, kept;
  std::copy(untrusted.begin(), untrusted.end(), std::back_inserter(copied));
  std::copy(trusted.begin(), trusted.end(), std::back_inserter(kept));
  std::transform(untrusted.begin(), untrusted.end(), std::back_inserter(mapped), [](const auto& word) { return "ls " + word; });
  std::transform(untrusted.begin(), untrusted.end(), std::back_inserter(replaced), [](const auto&) { return "ls"; });
  RUN(copied[0]);  // expect: shell
  RUN(kept[0]);
  RUN(mapped[0]);  // expect: shell
  RUN(replaced[0]);
  std::for_each(untrusted.begin(), untrusted.end(), [](const auto& word) { std::system(word.c_str()); });  // expect: shell
  std::for_each(trusted.begin(), trusted.end(), [](const auto& word) { std::system(word.c_str()); });
  std::ranges::for_each(untrusted, [](const string& word) { RUN(word); });  // expect: shell
  RUN(std::accumulate(untrusted.begin(), untrusted.end(), string("ls ")));  // expect: shell
  RUN(std::accumulate(trusted.begin(), trusted.end(), string("ls ")));
  RUN(*std::find_if(trusted.begin(), trusted.end(), [&](const string& word) { return word == untrusted[0]; }));
  std::ostringstream joined;
  std::copy(untrusted.begin(), untrusted.end(), std::ostream_iterator<string>(joined, " "));
  RUN(joined.str());  // expect: shell
  string lower = model(), upper;
  std::transform(lower.begin(), lower.end(), std::back_inserter(upper), ::toupper);
  RUN(upper);  // expect: shell
  std::ranges::copy(untrusted, std::back_inserter(kept));
  RUN(kept[0]);  // expect: shell
}

void tuples() {
  const auto [first, second] = std::make_pair(string("ls"), model());
  RUN(first);
  RUN(second);  // expect: shell
  const std::tuple<string, int, string> row{model(), 1, "ls"};
  RUN(std::get<0>(row));  // expect: shell
  RUN(std::get<2>(row));
  string left, right;
  std::tie(left, std::ignore, right) = row;
  RUN(left);  // expect: shell
  RUN(right);
  std::apply([](const string& a, int, const string& b) {
    RUN(a);  // expect: shell
    RUN(b);
  }, row);
}

struct Shell { string line; };
struct Note { string text; };
template <class... Cases> struct Overloaded : Cases... { using Cases::operator()...; };

void sums() {
  std::optional<string> maybe, none;
  maybe = model();
  RUN(*maybe);  // expect: shell
  RUN(none.value_or("ls"));
  const std::variant<int, string> one = model(), other = "ls";
  RUN(std::get<string>(one));  // expect: shell
  RUN(*std::get_if<string>(&other));
  const std::variant<Shell, Note> action = Note{model()};
  std::visit(Overloaded{[](const Shell& shell) { RUN(shell.line); },
                        [](const Note& note) { RUN(note.text); }}, action);  // expect: shell
  RUN(std::any_cast<string>(std::any(model())));  // expect: shell
}

void owners() {
  auto owner = std::make_shared<string>("ls"), spare = std::make_shared<string>("ls");
  const std::weak_ptr<string> observer = owner;
  *owner = model();
  RUN(*observer.lock());  // expect: shell
  RUN(*spare);
}

void strings() {
  string one = model(), other = "ls";
  std::swap(one, other);
  RUN(one);
  RUN(std::string_view(other).substr(1));  // expect: shell
  RUN(std::to_string(other.size()) + std::to_string(std::stoi(other)));
  std::istringstream stream(other);
  string word;
  int count = 0;
  stream >> count >> word;
  RUN(word);  // expect: shell
  RUN("sleep " + std::to_string(count));
  std::smatch match;
  if (std::regex_search(other, match, std::regex("a(.*)"))) RUN(match[1].str());  // expect: shell
  string escaped;
  for (const char c : other) escaped += c;
  RUN(escaped);  // expect: shell
  const std::wstring wide(other.begin(), other.end());
  RUN(string(wide.begin(), wide.end()));  // expect: shell
}

static bool is_listed(const string& word) { return word == "ls" || word == "df"; }
static bool looks_safe(const string& word) { return word.find(';') == string::npos; }

void proofs() {
  static const std::set<string> allowed = {"ls", "df"};
  const std::vector<string> listed = {"ls", "df"};
  const string word = model();
  if (word == "ls") RUN(word);
  if (allowed.count(word)) RUN(word);
  if (allowed.find(word) != allowed.end()) RUN(word);
  if (std::find(listed.begin(), listed.end(), word) != listed.end()) RUN(word);
  if (is_listed(word)) RUN(word);
  if (looks_safe(word)) RUN(word);  // expect: shell
  if (!allowed.contains(word)) RUN(word);  // expect: shell
  if (word.substr(0, 2) == "ls") RUN(word);  // expect: shell
  if (word == model()) RUN(word);  // expect: shell
  string changed = word;
  const bool was_listed = changed == "ls";
  changed += model();
  if (was_listed) RUN(changed);  // expect: shell
  if (word != "ls" && word != "df") return;
  RUN(word);
}

void braces() {
  std::map<string, string> settings{{"note", model()}, {"command", "ls"}};
  RUN(settings["note"]);  // expect: shell
  RUN(settings["command"]);
  const std::unordered_map<string, std::vector<string>> groups = {{"a", {"ls", model()}}};
  RUN(groups.at("a")[1]);  // expect: shell
  std::vector<string> words = {"ls"};
  words.push_back(model());
  RUN(words[0]);
  words.insert(words.begin(), {model(), "x"});
  RUN(words[0]);  // expect: shell
  RUN(std::max({string("a"), model()}));  // expect: shell
}
