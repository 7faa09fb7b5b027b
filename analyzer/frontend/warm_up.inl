// Appended to a shared C++ header. Nearly every unit instantiates these templates, and loading an instantiation costs
// a fraction of making it. A body is parsed, although library bodies are skipped, when the return type is deduced.
namespace weir_warm_up {

#if defined(_GLIBCXX_STRING) && defined(_GLIBCXX_VECTOR)
inline auto strings(std::string text, std::vector<std::string> words) {
  words = {text, "a"};
  words.push_back(text + "a" + text.substr(1) + 'a');
  for (const auto& word : words) text += "a" + word;
  return text == "a" || text != words[0] || words.begin() != words.end();
}
#endif

#if defined(_GLIBCXX_STRING) && defined(_GLIBCXX_MAP)
inline auto maps(std::map<std::string, std::string> map) { return map.find("a") != map.end() ? map["a"] : ""; }
#endif

#if defined(_GLIBCXX_FILESYSTEM) && defined(_GLIBCXX_FSTREAM) && __cplusplus >= 201703L
inline auto files(std::string text) {
  const std::filesystem::path path = std::filesystem::path(text) / "a" / text;
  std::ofstream(path) << text << "a" << 1;
  return std::ifstream(path).is_open();
}
#endif

#ifdef INCLUDE_NLOHMANN_JSON_HPP_
inline auto documents(nlohmann::json json, const nlohmann::json& fixed, std::string text, std::vector<std::string> words) {
  json = {{"a", text}, {"ab", "a"}, {"abc", 1}, {"name", true}, {"input", fixed}, {"result", words}, {"content", 1.0},
          {"messages", nlohmann::json::array({"a"})}, {"arguments", nlohmann::json::object()}, {"properties", 1UL},
          {"description", std::move(text)}};
  json["a"] = text;
  json["type"] = "a";
  json[text] = 1;
  json[0] = true;
  json["a"] = 1.0;
  json["a"] = 1L;
  json["a"] = 1UL;
  json["a"] = words;
  json.push_back(nlohmann::json::parse(text));
  text = fixed["a"];
  std::string converted = fixed.at("a");
  text = fixed.value("a", "") + fixed.value("a", text) + fixed["a"].get<std::string>() + fixed.dump();
  json = fixed.value("a", nlohmann::json::object());
  words = fixed.get<std::vector<std::string>>();
  for (const auto& item : fixed) json = item;
  for (const auto& item : json.items()) json = item.value();
  std::vector<nlohmann::json> list{json};
  return fixed.contains("a") && fixed == "a" && fixed.value("a", 1) + fixed.get<int>() + fixed.get<double>() > 0 &&
         fixed.value("a", true) && fixed.get<bool>();
}
#endif

#ifdef SPDLOG_H
inline auto logging(const std::string& text) {
  spdlog::info("a");
  spdlog::info("{} {} {} {}", text, text.c_str(), 1, text.size());
}
#endif

}  // namespace weir_warm_up
