#include "runtime-guard/mappers/sql/engine.hpp"

namespace weir {

const Rows::Cell& Rows::cell(std::size_t row, std::size_t column) const {
  if (column >= columns().size()) throw std::out_of_range("no such column");
  return cells_.at(row * columns().size() + column);
}

Untrusted Rows::value(std::size_t row, std::size_t column) const {
  const Cell& found = cell(row, column);
  if (found.kind == Untrusted::Kind::integer) return found.value;
  if (found.kind == Untrusted::Kind::number) return std::bit_cast<double>(found.value);
  if (found.kind == Untrusted::Kind::text) return text_.substr(found.value, found.size);
  return nullptr;
}

bool Rows::is_null(std::size_t row, std::size_t column) const {
  return cell(row, column).kind == Untrusted::Kind::null;
}

std::string Rows::text(std::size_t row, std::size_t column) const {
  const Cell& found = cell(row, column);
  return found.kind == Untrusted::Kind::text ? text_.substr(found.value, found.size) : spelled(value(row, column));
}

std::int64_t Rows::integer(std::size_t row, std::size_t column) const {
  const Cell& found = cell(row, column);
  return found.kind == Untrusted::Kind::integer ? found.value : *value(row, column).integer(INT64_MIN, INT64_MAX);
}

double Rows::number(std::size_t row, std::size_t column) const { return *value(row, column).number(); }

Untrusted Rows::records() const {
  std::vector<Untrusted> records;
  records.reserve(size());
  for (std::size_t row = 0; row < size(); ++row) {
    std::vector<std::pair<std::string, Untrusted>> members;
    members.reserve(columns().size());
    for (const std::string& name : columns()) members.emplace_back(name, value(row, members.size()));
    records.push_back(Untrusted::record(std::move(members)));
  }
  return Untrusted::list(std::move(records));
}

Result<void> RowsAccess::check_limits(const Rows& rows, const SqlLimits& limits) {
  if (rows.size() > limits.max_rows) {
    return Refusal{"", "row-limit", "gives more than " + std::to_string(limits.max_rows) + " rows; add a LIMIT"};
  }
  if (rows.text_.size() + rows.cells_.size() > limits.max_bytes) {
    return Refusal{"", "too-large", "gives more than " + std::to_string(limits.max_bytes) + " bytes; ask for less"};
  }
  return {};
}

}  // namespace weir
