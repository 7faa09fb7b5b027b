// A hand-written JSON value, parser and registry.
#include <variant>
#include "prelude.hpp"

struct Value {
  using Object = std::map<string, Value>; using Array = std::vector<Value>;
  std::variant<std::nullptr_t, double, string, std::shared_ptr<Array>, std::shared_ptr<Object>> v;
  const Value& operator[](const string& k) const { static Value none; auto& o = *std::get<4>(v); auto i = o.find(k); return i == o.end() ? none : i->second; }
  const string& str() const { return std::get<string>(v); }
  double num() const { return std::get<double>(v); }
};
struct Parser { std::string_view in; size_t i = 0;
  string text() { string s; for (++i; in[i] != '"'; ++i) s += in[i]; ++i; return s; }
  Value value() { if (in[i] == '"') return {text()}; auto o = std::make_shared<Value::Object>(); while (in[i++] != '}') { auto k = text(); ++i; (*o)[k] = value(); } return {o}; }
};
int main() {
  string line; getline(std::cin, line);
  const Value config = Parser{"{}"}.value(), request = Parser{line}.value();
  RUN(request["params"]["arguments"]["x"].str());  // expect: shell
  RUN("sleep " + std::to_string(request["params"]["arguments"]["n"].num()));
  RUN(config["editor"].str());
}
