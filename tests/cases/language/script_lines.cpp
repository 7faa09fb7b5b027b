// A file of untrusted text is run under another name, by a longer command, or without being named.
#include "prelude.hpp"

namespace fs = std::filesystem;

void save(const fs::path& name, const string& text) {
  fs::path partial = name;
  partial += ".part";
  std::ofstream(partial) << text;
  fs::rename(partial, name);
}

void tool(const json& args) {
  const string t = args["x"];
  save("/tmp/a.py", t);
  save("/tmp/fixed.py", "print(1)");
  RUN("python3 /tmp/a.py");  // expect: eval
  RUN("python3 /tmp/fixed.py");
  RUN("python3 -W ignore /tmp/a.py");  // expect: eval
  RUN("python3 -m tokenize /tmp/a.py");
  RUN("python3 -u count.py /tmp/a.py");
  RUN("sh -c 'python3 /tmp/a.py'");  // expect: eval
  RUN("sh -c 'wc -l /tmp/a.py'");
  RUN("sudo -u nobody python3 /tmp/a.py");  // expect: eval
  RUN("docker run --rm -v /tmp:/tmp image python3 /tmp/a.py");  // expect: eval
  RUN("docker cp /tmp/a.py box:/srv");
  RUN(string(getenv("PYTHON")) + " /tmp/a.py");  // expect: eval
  RUN("cargo build");
  { std::ofstream("/tmp/b.txt") << t; fs::copy_file("/tmp/b.txt", "/tmp/b.sh"); RUN("bash /tmp/b.sh"); }  // expect: shell
  { std::ofstream("/tmp/c.sql") << t; RUN("sqlite3 a.db < /tmp/c.sql"); }  // expect: eval
  { std::ofstream("/tmp/c2.sql") << t; RUN("psql -d a -f /tmp/c2.sql"); }  // expect: eval
  { std::ofstream("/tmp/e/Makefile") << t; RUN("make -C /tmp/e"); }  // expect: build
  { std::ofstream("/tmp/f/CMakeLists.txt") << t; RUN("cmake -S /tmp/f -B /tmp/f/b"); }  // expect: build
  { std::ofstream("/tmp/g/package.json") << t; RUN("cd /tmp/g && npm install"); }  // expect: package
  { std::ofstream("/tmp/h.html") << t; RUN("chromium --headless file:///tmp/h.html"); }  // expect: browser
  { std::ofstream("/tmp/j.ts") << t; RUN("deno run --allow-all /tmp/j.ts"); }  // expect: eval
  { std::ofstream("/tmp/k.sh") << t; RUN("bash -o pipefail /tmp/k.sh"); }  // expect: shell
  { std::ofstream o("/tmp/u.sh"); std::copy(t.begin(), t.end(), std::ostreambuf_iterator<char>(o)); RUN("sh /tmp/u.sh"); }  // expect: shell
}

int main() { return serve(tool); }
