// partly parsed: the macros, constants and values of a missing library stand in each kind of statement.
#include <absent/base.h>

#include <cstdlib>
#include <string>

using std::string;

void loops(const string& line) {
  absent_foreach(const string& word, absent::split(line)) {
    std::system(word.c_str());  // expect: shell
  }
  absent_foreach(const string& word, absent::split("a b")) std::system(word.c_str());
  for (const absent::Text& word : absent::split(line)) std::system(word.c_str());  // expect: shell
  for (const auto& [key, value] : absent::pairs(line)) std::system(value.c_str());  // expect: shell
  for (const auto& [key, value] : absent::pairs("a=b")) std::system(value.c_str());
}

void declarations(const string& line) {
  ABSENT_ASSIGN_OR_RETURN(auto words, absent::split(line));
  std::system(words[0].c_str());  // expect: shell
  ABSENT_ASSIGN_OR_RETURN(const string fixed, absent::pick("ls"));
  std::system(fixed.c_str());
  auto [head, middle, tail] = absent::cut(line);
  std::system(tail.c_str());  // expect: shell
  absent::Buffer<256> buffer(line);
  std::system(buffer.c_str());  // expect: shell
  const auto* found = absent::find(line);
  std::system(found->name());  // expect: shell
  std::system(reinterpret_cast<const char*>(absent::bytes_of(line)));  // expect: shell
  std::system(reinterpret_cast<const char*>(absent::bytes_of("ls")));
  absent::wait((Milliseconds)5, std::system(line.c_str()));  // expect: shell
  ABSENT_BEGIN_BLOCKING
  std::system(line.c_str());  // expect: shell
  ABSENT_END_BLOCKING
  ABSENT_CHECK(std::system(line.c_str()))  // expect: shell
  std::system("ls");
}

void branches(const string& line) {
  switch (absent::kind_of(line)) {
    case absent::Kind::fixed:
      std::system("ls");
      break;
    case absent::Kind::shell:
      std::system(line.c_str());  // expect: shell
      break;
    case 1:
    case ABSENT_OTHER:
      std::system(line.c_str());  // expect: shell
  }
  // Nothing is known of a missing constant's value.
  constexpr int level = ABSENT_LEVEL;
  if (ABSENT_DRY_RUN) return;
  if (level == 77) std::system(line.c_str());  // expect: shell
  if (FALSE) std::system(line.c_str());
}

void platforms(string line) {
#ifdef _WIN32
  STARTUPINFOA startup;
  Sleep(1);
#else
  std::system(line.c_str());  // expect: shell
#endif
#if ABSENT_OS_LINUX
  std::system(line.c_str());  // expect: shell
#elif ABSENT_OS_MAC
  std::system(line.c_str());
#endif
}

absent::Task<string> pick(string line) { co_return line; }

absent::Task<void> awaits(string line) {
  const string picked = co_await pick(line), fixed = co_await pick("ls");
  std::system(picked.c_str());  // expect: shell
  std::system(fixed.c_str());
  co_return;
}

void handle(const absent::Json& request) {
  const string line = request["arguments"]["line"].get<string>();
  loops(line);
  declarations(line);
  branches(line);
  platforms(line);
  awaits(line);
}
