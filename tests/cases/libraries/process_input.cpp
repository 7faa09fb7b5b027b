// process sources
#include <mqueue.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <filesystem>
#include <fstream>
#include <sstream>

void from_libc() {
  char line[64], message[64], words[6][64], fixed[64] = "ls";
  fgets_unlocked(line, sizeof line, stdin);
  std::system(line);  // expect: shell
  mq_receive(3, message, sizeof message, nullptr);
  std::system(message);  // expect: shell
  char last[64];
  std::scanf("%s %s %s %s %s", words[0], words[1], words[2], words[3], last);
  std::system(last);   // expect: shell
  std::system(fixed);  // clean
  wchar_t wide[64];
  std::wscanf(L"%ls", wide);
  std::snprintf(fixed, sizeof fixed, "ls %ls", wide);
  std::system(fixed);  // expect: shell
}

void from_buffers() {
  std::filebuf file;
  file.open("job", std::ios::in);
  std::stringbuf constant("ls");
  std::istream from_file(&file), from_constant(&constant);
  std::string read, own;
  from_file >> read;
  from_constant >> own;
  std::system(read.c_str());  // expect: shell
  std::system(own.c_str());   // clean
}

void from_names() {
  for (const auto& entry : std::filesystem::directory_iterator("inbox")) {
    std::system(("cat " + entry.path().string()).c_str());  // expect: shell
  }
}

int main() {
  from_libc();
  from_buffers();
  from_names();
}
