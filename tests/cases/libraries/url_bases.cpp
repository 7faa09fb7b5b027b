// A base that ends the host is put before the text, or is given a slash if it has none.
#include <curl/curl.h>

#include "prelude.hpp"

#define GET(url) curl_easy_setopt(curl, CURLOPT_URL, (url).c_str())

void tool(const json& args) {
  const string text = args["x"];
  CURL* curl = curl_easy_init();
  string prefixed = text, scheme_only = text;
  prefixed.insert(0, "https://example.org/");
  GET(prefixed);
  scheme_only.insert(0, "https://");
  GET(scheme_only);  // expect: network
  string base = getenv("BASE");
  GET(base + text);  // expect: network
  if (base.back() != '/') base += '/';
  GET(base + text);
}

int main() { return serve(tool); }
