#include <curl/curl.h>

#include <nlohmann/json.hpp>

CURLcode fetch(CURL* curl, const nlohmann::json& request) {
  const std::string url = request["params"]["arguments"]["url"];
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  return curl_easy_perform(curl);
}
