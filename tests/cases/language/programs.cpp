// process sources
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

void by_program() {
  const char* text = getenv("X");
  execl("/bin/sh", "sh", "-c", text, nullptr);  // expect: shell
  execl("/bin/sh", "sh", "-c", "ls \"$1\"", "sh", text, nullptr);  // expect: exec
  execlp("python3", "python3", "-c", text, nullptr);  // expect: eval
  execlp("python3", "python3", "-m", "pip", "install", text, nullptr);  // expect: package
  execlp("env", "env", "A=1", "bash", "-c", text, nullptr);  // expect: shell
  execlp("git", "git", "log", text, nullptr);  // expect: exec
  execlp("git", "git", "log", nullptr);
}

void by_array(pid_t* child) {
  char* words[] = {const_cast<char*>("node"), const_cast<char*>("-e"), getenv("X"), nullptr};
  char* fixed[] = {const_cast<char*>("ls"), nullptr};
  char* environment[] = {getenv("X"), nullptr};
  posix_spawnp(child, words[0], nullptr, nullptr, words, nullptr);  // expect: eval
  posix_spawnp(child, fixed[0], nullptr, nullptr, fixed, nullptr);
  execve("/bin/ls", fixed, environment);  // expect: exec
}

static void start(const std::vector<std::string>& words) {
  std::vector<char*> argv;
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  execvp(argv[0], argv.data());  // expect: shell
}

void through_a_helper() {
  start({"bash", "-c", getenv("X")});
  start({"make", "all"});
}

void script_or_data() {
  std::ofstream("job.py") << getenv("X");
  std::system("python3 job.py 2>&1");  // expect: eval
  std::system("wc -l job.py");
  std::system("python3 count.py job.py");
  std::system("python3 < job.py");  // expect: eval
  std::system("cat job.py | timeout 5 python3");  // expect: eval
  execlp("python3", "python3", "job.py", nullptr);  // expect: eval
  execlp("python3", "python3", "count.py", "job.py", nullptr);
}

static std::string save(const std::string& text) {
  char name[] = "/tmp/jobXXXXXX";
  const int file = mkstemp(name);
  write(file, text.data(), text.size());
  close(file);
  return name;
}

void temporary_files() {
  const std::string untrusted = save(getenv("X")), trusted = save("ls");
  std::system(("sh " + untrusted).c_str());  // expect: shell
  std::system(("sh " + trusted).c_str());
  std::system(("cat " + untrusted).c_str());
}

void in_a_folder() {
  const std::filesystem::path script = std::filesystem::temp_directory_path() / "step.sh";
  std::ofstream(script) << getenv("X");
  std::system(("bash '" + script.string() + "'").c_str());  // expect: shell
}

void pipes() {
  FILE* interpreter = popen("python3 -", "w");  // expect: eval
  FILE* counter = popen("wc -l", "w");
  fputs(getenv("X"), interpreter);
  fputs(getenv("X"), counter);
}

void standard_input() {
  int ends[2];
  pipe(ends);
  if (fork() == 0) {
    dup2(ends[0], STDIN_FILENO);
    execlp("sh", "sh", nullptr);  // expect: shell
  }
  const char* text = getenv("X");
  write(ends[1], text, strlen(text));
}
