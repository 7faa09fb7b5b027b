// The host is the sink. A path on a fixed host, a body and the response to them are not.
#include <curl/curl.h>
#include <httplib.h>

#include <nlohmann/json.hpp>

void with_httplib(const nlohmann::json& call) {
  const std::string text = call["arguments"]["text"];
  httplib::Client chosen(text);  // expect: network
  httplib::Client fixed("https://example.org");
  const auto response = fixed.Post("/notes/" + text, text, "text/plain");  // clean
  std::system(response->body.c_str());                                     // clean
  std::string body;
  fixed.Get("/" + text, [&](const char* data, std::size_t size) {
    body.append(data, size);
    std::system(text.c_str());  // expect: shell
    return true;
  });
  std::system(body.c_str());                                                         // clean
  std::system(nlohmann::json::parse(body)["arguments"].get<std::string>().c_str());  // expect: shell
}

void with_curl(CURL* curl, CURLU* url, const nlohmann::json& call) {
  const std::string text = call["arguments"]["text"];
  curl_easy_setopt(curl, CURLOPT_URL, ("https://" + text).c_str());              // expect: network
  curl_easy_setopt(curl, CURLOPT_URL, ("https://example.org/" + text).c_str());  // clean
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, text.c_str());                      // clean
  curl_easy_setopt(curl, CURLOPT_COOKIEJAR, text.c_str());                       // expect: path
  curl_url_set(url, CURLUPART_HOST, text.c_str(), 0);                            // expect: network
  curl_url_set(url, CURLUPART_QUERY, text.c_str(), 0);                           // clean
}
