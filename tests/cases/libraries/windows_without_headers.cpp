// partly parsed: Win32, where a program and its arguments are one line.
#include <windows.h>

#include <string>

std::string common_detokenize();

void start(STARTUPINFOA* startup, PROCESS_INFORMATION* process) {
  std::string shell = "cmd.exe /c " + common_detokenize(), plain = "git log " + common_detokenize();
  CreateProcessA(NULL, shell.data(), NULL, NULL, TRUE, 0, NULL, NULL, startup, process);  // expect: shell
  CreateProcessA(NULL, plain.data(), NULL, NULL, TRUE, 0, NULL, NULL, startup, process);  // expect: exec
  CreateProcessA(NULL, (LPSTR) "cmd /c dir", NULL, NULL, TRUE, 0, NULL, NULL, startup, process);  // clean
  ShellExecuteA(NULL, "open", "python.exe", common_detokenize().c_str(), NULL, SW_HIDE);  // expect: eval
}

void files() {
  wchar_t name[99];
  MultiByteToWideChar(CP_UTF8, 0, common_detokenize().c_str(), -1, name, 99);
  DeleteFileW(name);         // expect: path
  GetFileAttributesW(name);  // clean
}
