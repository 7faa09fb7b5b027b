#include "analyzer/report/audit/picture.hpp"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzer/report/json_values.hpp"
#include "analyzer/report/wording.hpp"

namespace weir::report {
namespace {

constexpr std::size_t most_rows = 30, label_bytes = 32;
constexpr int row_height = 28, box_height = 22, box_width = 240, column_step = 360, heading = 26;

/// Boxes of one rule stand together, so that curves seldom cross.
struct Box {
  std::string rule, label, state;
  auto operator<=>(const Box&) const = default;
};

/// One box in each column.
using Chain = std::array<Box, 3>;

struct Figure {
  std::array<std::set<Box>, 3> columns;
  std::set<Chain> chains;

  void add(const std::set<Chain>& more) {
    for (const Chain& chain : more) {
      chains.insert(chain);
      for (std::size_t column = 0; column < chain.size(); ++column) columns[column].insert(chain[column]);
    }
  }

  std::size_t rows() const { return std::max({columns[0].size(), columns[1].size(), columns[2].size()}); }

  int top_of(std::size_t column, const Box& box) const {
    const int index = std::distance(columns[column].begin(), columns[column].find(box));
    const int span = rows() * row_height, count = columns[column].size();
    return heading + (2 * index + 1) * span / (2 * count) - box_height / 2;
  }
};

Chain chain_of(const Object& flow) {
  const auto text = [](const Object* object, llvm::StringRef key) { return object->getString(key).value_or("").str(); };
  const std::string rule = text(&flow, "rule"), mapper = text(&flow, "mapper"), tool = text(&flow, "tool");
  const std::string state = !mapper.empty() ? "mapped" : text(&flow, "status") == "waived" ? "waived" : "unguarded";
  const std::string guard = !mapper.empty() ? mapper : state == "waived" ? "waiver" : "no mapper";
  return {Box{"", tool.empty() ? text(flow.getObject("entry"), "function") : tool, "plain"},
          Box{rule, guard + " · " + rule, state}, Box{rule, text(flow.getObject("sink"), "callee"), "plain"}};
}

Object draw(const Figure& figure) {
  Array boxes;
  for (std::size_t column = 0; column < figure.columns.size(); ++column) {
    for (const Box& box : figure.columns[column]) {
      boxes.push_back(Object{{"x", column * column_step},
                             {"y", figure.top_of(column, box)},
                             {"state", box.state},
                             {"label", last_bytes(box.label, label_bytes)},
                             {"full", box.label}});
    }
  }
  std::set<std::pair<std::string, std::string>> curves;
  for (const Chain& chain : figure.chains) {
    for (const int column : {0, 1}) {
      const int from = column * column_step + box_width, to = (column + 1) * column_step;
      curves.emplace(
          chain[1].state,
          llvm::formatv("M{0} {1}C{2} {1} {2} {3} {4} {3}", from, figure.top_of(column, chain[column]) + box_height / 2,
                        (from + to) / 2, figure.top_of(column + 1, chain[column + 1]) + box_height / 2, to));
    }
  }
  return Object{{"height", heading + figure.rows() * row_height},
                {"boxes", std::move(boxes)},
                {"curves", array_of(curves, [](const auto& curve) {
                   return Object{{"state", curve.first}, {"path", curve.second}};
                 })}};
}

}  // namespace

Array pictures(const Object& facts) {
  std::map<Box, std::set<Chain>> by_tool;
  for (const char* list : {"findings", "mapped"}) {
    for (const Value& flow : *facts.getArray(list)) {
      const Chain chain = chain_of(*flow.getAsObject());
      by_tool[chain[0]].insert(chain);
    }
  }
  // A tool stands with the boxes of its first rule.
  std::map<Box, std::set<Chain>> by_rule;
  for (const auto& [tool, chains] : by_tool) {
    const Box placed{(*chains.begin())[1].rule, tool.label, tool.state};
    for (const Chain& chain : chains) by_rule[placed].insert({placed, chain[1], chain[2]});
  }
  std::vector<Figure> figures;
  for (const auto& [tool, chains] : by_rule) {
    Figure grown = figures.empty() ? Figure() : figures.back();
    grown.add(chains);
    if (figures.empty() || grown.rows() > most_rows) {
      figures.emplace_back().add(chains);
    } else {
      figures.back() = std::move(grown);
    }
  }
  return array_of(figures, draw);
}

}  // namespace weir::report
