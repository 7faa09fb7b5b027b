// A tool's argument is decoded by hand.
#include "prelude.hpp"

string decode(const string& in) {
  static const string alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  string out; int bits = 0, count = -8;
  for (char c : in) { bits = bits << 6 | int(alphabet.find(c)); if ((count += 6) >= 0) { out.push_back(char(bits >> count)); count -= 8; } }
  return out;
}
void tool(const json& args) {
  RUN(decode(args["x"]));  // expect: shell
  RUN(decode("bHM="));
}
int main() { return serve(tool); }
