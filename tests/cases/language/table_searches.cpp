// The standard algorithms prove that text is in a table, whichever side of `==` it stands on.
#include <set>

#include "prelude.hpp"

const std::vector<string> verbs{"ls", "date"};
const std::set<string> known{"ls", "date"};

bool is_verb(const string& word) { return std::count(verbs.begin(), verbs.end(), word) > 0; }

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> table) {
  for (const std::string_view entry : table) {
    if (entry == word) return true;
  }
  return false;
}

void tool(const json& args) {
  const string text = args["x"];
  const auto is_it = [&](const string& verb) { return verb == text; };
  const auto starts_it = [&](const string& verb) { return text.starts_with(verb); };
  if (is_verb(text)) RUN(text);
  if (known.count(text) == 1) RUN(text);
  if (std::ranges::count(verbs, text)) RUN(text);
  if (std::binary_search(verbs.begin(), verbs.end(), text)) RUN(text);
  if (std::any_of(verbs.begin(), verbs.end(), is_it)) RUN(text);
  if (!std::none_of(verbs.begin(), verbs.end(), is_it)) RUN(text);
  if (std::find_if(verbs.begin(), verbs.end(), is_it) != verbs.end()) RUN(text);
  if (args["n"].is_number()) RUN("sleep " + args["n"].dump());
  if (is_one_of(text, {"ls", "date"})) RUN(text);
  if (known.contains(args["y"].get<string>())) RUN(args["y"]);
  RUN(verbs[text.size()]);

  if (known.count(text) != 1) RUN(text);                                          // expect: shell
  if (std::count(verbs.begin(), verbs.end(), text) > -1) RUN(text);               // expect: shell
  if (std::any_of(verbs.begin(), verbs.end(), starts_it)) RUN(text);              // expect: shell
  if (std::find_if(verbs.begin(), verbs.end(), is_it) == verbs.end()) RUN(text);  // expect: shell
  if (known.contains(args["y"].get<string>())) RUN(args["z"]);                    // expect: shell
  if (known.contains(text.substr(1))) RUN(args["x"]);                             // expect: shell
  if (!args["m"].is_number()) RUN("sleep " + args["m"].dump());                   // expect: shell

  const std::vector<string> words = args["words"];
  if (std::any_of(words.begin(), words.end(), is_it)) RUN(text);  // expect: shell
  for (const string& word : words) {
    if (known.contains(word)) RUN(word);
    if (is_verb(word)) RUN(word);
    if (known.contains(word)) RUN(words[0]);  // expect: shell
    RUN(word);                                // expect: shell
  }
  const char* chosen = words.empty() ? text.c_str() : words[0].c_str();
  if (std::strcmp(chosen, "ls") == 0) RUN(chosen);
  if (std::strcmp(chosen, "ls") == 0) RUN(text);  // expect: shell
}

int main() { return serve(tool); }
