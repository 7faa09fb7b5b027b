#include "rules/yaml_tree.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <charconv>
#include <map>
#include <sstream>

namespace weir::rules {
namespace {

class Builder final : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a token that can start no value, such as a comma, yaml-cpp finds empty documents for ever.
    if (mark.pos == last_start_) throw YAML::ParserException(mark, "a stray ',' or other sign");
    last_start_ = mark.pos;
  }
  void OnDocumentEnd() override { anchors_.clear(); }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({YamlNode::null, mark.line + 1}, anchor); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) throw YAML::ParserException(mark, "an alias inside its own anchor");
    add(anchors_[anchor]);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    add({YamlNode::scalar, mark.line + 1, text}, anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({{YamlNode::list, mark.line + 1}, anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({{YamlNode::map, mark.line + 1}, anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  std::vector<std::shared_ptr<const YamlNode>> documents;

 private:
  void add(std::shared_ptr<const YamlNode> node) {
    if (!open_.empty() || node->kind != YamlNode::null)
      (open_.empty() ? documents : open_.back().first.children).push_back(std::move(node));
  }

  void add(YamlNode node, YAML::anchor_t anchor) {
    auto shared = std::make_shared<const YamlNode>(std::move(node));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
    add(std::move(shared));
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    add(std::move(node), anchor);
  }

  int last_start_ = -1;
  std::vector<std::pair<YamlNode, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, std::shared_ptr<const YamlNode>> anchors_;
};

int consume_number(std::string_view& flat) {
  int number = 0;
  const char* end = std::from_chars(flat.begin(), flat.end(), number).ptr;
  flat = {end + 1, flat.end()};
  return number;
}

}  // namespace

std::vector<std::shared_ptr<const YamlNode>> parse_documents(const std::string& text) {
  std::istringstream input(text);
  YAML::Parser parser(input);
  Builder builder;
  while (parser.HandleNextDocument(builder)) {
  }
  return std::move(builder.documents);
}

std::string flatten(const YamlNode& node) {
  std::string flat;
  for (const std::size_t number :
       {std::size_t(node.kind), std::size_t(node.line), node.children.size(), node.text.size()})
    flat += std::to_string(number) + ' ';
  flat += node.text;
  for (const auto& child : node.children) flat += '\n' + flatten(*child);
  return flat;
}

std::shared_ptr<const YamlNode> unflatten(std::string_view& flat) {
  auto node = std::make_shared<YamlNode>();
  node->kind = static_cast<YamlNode::Kind>(consume_number(flat));
  node->line = consume_number(flat);
  node->children.resize(consume_number(flat));
  const int size = consume_number(flat);
  node->text = flat.substr(0, size);
  flat.remove_prefix(size);
  for (auto& child : node->children) {
    flat.remove_prefix(1);
    child = unflatten(flat);
  }
  return node;
}

}  // namespace weir::rules
