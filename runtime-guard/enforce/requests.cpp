#include "runtime-guard/enforce/requests.hpp"

#include <algorithm>

namespace weir::enforcement {
namespace {

constexpr std::size_t most_name_bytes = 200;

/// The keys and strings of a JSON text, as far as it can be read. A tree would lose one value of a repeated key.
class Strings : public nlohmann::json_sax<Json> {
 public:
  std::vector<std::string> found;

  bool string(std::string& text) override {
    found.push_back(text);
    return true;
  }
  bool key(std::string& text) override { return string(text); }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(std::int64_t) override { return true; }
  bool number_unsigned(std::uint64_t) override { return true; }
  bool number_float(double, const std::string&) override { return true; }
  bool binary(Json::binary_t&) override { return true; }
  bool start_object(std::size_t) override { return true; }
  bool end_object() override { return true; }
  bool start_array(std::size_t) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t, const std::string&, const Json::exception&) override { return false; }
};

/// A tool called `git` must still be able to run git.
bool is_usual_name(const std::string& name) {
  return !name.starts_with('-') && !name.starts_with('.') && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
  });
}

class Reader {
 public:
  explicit Reader(const TextVisitor& visit) : visit_(visit) {}

  void read_parameters(const Json& parameters) const {
    read_arguments(member(parameters, "arguments"));
    read_arguments(member(member(parameters, "context"), "arguments"));
    read("argument", member(member(parameters, "argument"), "value"));
    read("uri", member(member(parameters, "notifications"), "resourceSubscriptions"));
    for (const Json* subject : {&parameters, &member(parameters, "ref")}) {
      read("uri", member(*subject, "uri"));
      if (!is_usual_name(text_of(*subject, "name"))) read("name", member(*subject, "name"));
    }
    for (const Json& answer : member(parameters, "inputResponses")) read_answer("inputResponses", answer);
  }

  /// What a model or a form gave for the server's own request. The keys are the protocol's or the server's.
  void read_answer(const std::string& argument, const Json& answer) const {
    const auto read_block = [&](const Json& block) {
      for (const auto& [key, value] : block.items()) {
        if (key != "type" || !answer.contains("role")) read(argument, value);
      }
    };
    const Json& content = member(answer, "content");
    content.is_array() ? void(std::ranges::for_each(content, read_block)) : read_block(content);
  }

 private:
  /// The first keys are the tool's parameters. Deeper ones may be data, so they stay out of the log.
  void read_arguments(const Json& arguments) const {
    if (!arguments.is_object()) return read("arguments", arguments);
    for (const auto& [key, value] : arguments.items()) read(key.substr(0, most_name_bytes), value);
  }

  void read(const std::string& argument, const Json& value, int depth = 1) const {
    if (value.is_string()) {
      const auto& text = value.get_ref<const std::string&>();
      visit_(argument, text);
      // Servers take JSON inside a string, too.
      if (depth < deepest_message && text.size() <= 64U << 10U && (text.starts_with('{') || text.starts_with('['))) {
        Strings inner;
        Json::sax_parse(text, &inner);
        read(argument, std::move(inner.found), depth + deepest_message / 2);
      }
    } else if (value.is_array()) {
      for (const Json& item : value) read(argument, item, depth + 1);
    } else if (value.is_object()) {
      for (const auto& [key, item] : value.items()) {
        visit_(argument, key);
        read(argument, item, depth + 1);
      }
    }
  }

  const TextVisitor& visit_;
};

}  // namespace

void visit_untrusted_text(const Json& message, const TextVisitor& visit) {
  const Reader reader(visit);
  reader.read_parameters(member(message, "params"));
  reader.read_answer("content", member(message, "result"));
}

}  // namespace weir::enforcement
