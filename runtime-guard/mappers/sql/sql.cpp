#include <algorithm>
#include <unordered_map>

#include "runtime-guard/mappers/sql/engine.hpp"

namespace weir {
namespace {

using Dialect = SqlEngine::Dialect;
constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

struct Hole {
  std::string before;
  std::size_t slot = 0;
  /// `{name}`: the choice's constant becomes statement text.
  bool spliced = false;
  /// For a list: the "IN (" or "NOT IN (" that was cut off `before`.
  std::string opening;
};

std::string_view word_at(std::string_view text, std::size_t at) {
  return text.substr(at, text.find_first_not_of(word_letters, at) - at);
}

/// Both engines take any byte outside ASCII for a letter.
bool is_letter(char byte) { return static_cast<unsigned char>(byte) >= 0x80 || word_letters.find(byte) != npos; }

std::size_t end_of_nested_comment(std::string_view text, std::size_t at) {
  int depth = 0;
  do {
    const int step = text.substr(at).starts_with("/*") ? 1 : text.substr(at).starts_with("*/") ? -1 : 0;
    depth += step;
    at += step == 0 ? 1 : 2;
  } while (depth > 0 && at < text.size());
  return at;
}

/// The end of the string, quoted name, comment or word at `at`, or else of its one character.
/// A mistake here cannot inject, as values are only ever bound: the engine would count other placeholders, and refuse.
std::size_t end_of_token(std::string_view text, std::size_t at, Dialect dialect) {
  const std::string_view rest = text.substr(at);
  const bool postgres = dialect == Dialect::postgres;
  const auto through = [&](std::string_view end, std::size_t skip) {
    const std::size_t found = text.find(end, at + skip);
    return found == npos ? text.size() : found + end.size();
  };
  if (rest.starts_with("--")) return std::min(text.size(), text.find_first_of(postgres ? "\r\n" : "\n", at));
  if (rest.starts_with("/*")) return postgres ? end_of_nested_comment(text, at) : through("*/", 2);
  if (rest.starts_with("::")) return at + 2;
  if (rest[0] == '\'' || rest[0] == '"') return through(rest.substr(0, 1), 1);
  if (!postgres && (rest[0] == '`' || rest[0] == '[')) return through(rest[0] == '[' ? "]" : "`", 1);
  if (postgres && (rest.starts_with("E'") || rest.starts_with("e'"))) {
    for (at += 2; at < text.size() && (text[at] != '\'' || text.substr(at).starts_with("''"));) {
      at += text[at] == '\\' || text[at] == '\'' ? 2 : 1;
    }
    return std::min(at + 1, text.size());
  }
  if (postgres && rest[0] == '$') {
    const std::size_t tag = std::find_if_not(rest.begin() + 1, rest.end(), is_letter) - rest.begin() + 1;
    if (rest.substr(tag - 1).starts_with('$')) return through(rest.substr(0, tag), tag);
  }
  if (!is_letter(rest[0])) return at + 1;
  return at + (std::ranges::find_if(rest, [](char byte) { return !is_letter(byte) && byte != '$'; }) - rest.begin());
}

/// SQLite takes a bound value for the name of the file in these two statements.
bool names_a_file(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size() && word_at(text, at).empty()) at = end_of_token(text, at, Dialect::sqlite);
  return equal_ignoring_case(word_at(text, at), "ATTACH") || equal_ignoring_case(word_at(text, at), "VACUUM");
}

/// Cuts `word` off the end, with the space after it, if it is there.
bool cut_word(std::string& text, std::string_view word) {
  const std::size_t end = text.find_last_not_of(" \t\r\n") + 1;
  if (end <= word.size() || !equal_ignoring_case(text.substr(end - word.size(), word.size()), word)) return false;
  if (word != "(" && word_letters.find(text[end - word.size() - 1]) != npos) return false;
  text.resize(end - word.size());
  return true;
}

}  // namespace

struct Sql::State {
  std::shared_ptr<SqlEngine> engine;
  std::vector<Slot> slots;
  std::vector<Hole> holes;
  std::string rest;
  /// The engine's mutex guards these. `fixed` is set when no value changes the text.
  std::unique_ptr<SqlStatement> fixed;
  std::unordered_map<std::string, std::unique_ptr<SqlStatement>> variants;

  ~State() {
    const std::lock_guard lock(engine->mutex);
    fixed.reset();
    variants.clear();
  }

  void parse(std::string_view text, const std::vector<Slot>& declared) {
    for (std::size_t at = 0; at < text.size();) {
      const bool spliced = text[at] == '{';
      const std::string name(spliced || text[at] == ':' ? word_at(text, at + 1) : "");
      if (!is_identifier(name) || (spliced && !text.substr(at + 1 + name.size()).starts_with('}'))) {
        const std::size_t end = end_of_token(text, at, engine->dialect);
        rest += text.substr(at, end - at);
        at = end;
        continue;
      }
      at += name.size() + (spliced ? 2 : 1);
      Hole hole{std::exchange(rest, {}), slot_for_hole(slots, name, declared), spliced};
      const Slot& slot = slots[hole.slot];
      const bool may_be_absent = !slot.required && slot.fallback.kind() == Untrusted::Kind::null;
      if (spliced && (slot.type != Slot::Type::choice || slot.max_items > 0 || may_be_absent)) {
        refuse_declaration(name, "unsafe-place",
                           "would be statement text, so it must be one choice; bind it as :" + name);
      }
      if (slot.takes_text() && engine->dialect == Dialect::sqlite && names_a_file(text)) {
        refuse_declaration(name, "unsafe-place", "would name a file, so it must be a choice or a number");
      }
      if (slot.max_items > 0) {
        if (!cut_word(hole.before, "(") || !cut_word(hole.before, "IN")) {
          refuse_declaration(name, "declaration", "is a list, so it belongs in IN (:" + name + ")");
        }
        hole.opening = cut_word(hole.before, "NOT") ? "NOT IN (" : "IN (";
      }
      holes.push_back(std::move(hole));
    }
    require_all_used(slots, declared);
  }

  /// The statement for these values, which also become `bound`, in the order of its placeholders.
  Result<SqlStatement*> statement_for(const std::vector<Untrusted>& values, std::vector<Untrusted>& bound) {
    std::string text;
    const auto bind = [&](const Untrusted& value) {
      bound.push_back(value);
      text += (engine->dialect == Dialect::postgres ? "$" : "?") + std::to_string(bound.size());
    };
    for (const Hole& hole : holes) {
      text += hole.before;
      const Untrusted& value = values[hole.slot];
      if (hole.spliced) {
        text += UntrustedAccess::text(value);
      } else if (hole.opening.empty()) {
        bind(value);
      } else if (value.items().empty() && engine->dialect == Dialect::postgres) {
        text += hole.opening == "IN (" ? "= ANY('{}'" : "<> ALL('{}'";
      } else {
        text += hole.opening;
        for (const Untrusted& item : value.items()) {
          if (&item != value.items().data()) text += ',';
          bind(item);
        }
      }
    }
    text += rest;
    if (const auto found = variants.find(text); found != variants.end()) return found->second.get();
    Result<std::unique_ptr<SqlStatement>> prepared = engine->prepare(text, bound.size());
    if (!prepared) return prepared.refusal();
    if (variants.size() == 64) variants.clear();
    return (variants[text] = std::move(*prepared)).get();
  }

  Result<Rows> check_and_run(Values values) {
    const Result<std::vector<Untrusted>> filled = fill_slots(slots, std::move(values));
    if (!filled) return filled.refusal();
    for (std::size_t i = 0; engine->dialect == Dialect::postgres && i < filled->size(); ++i) {
      const auto has_nul = [](const Untrusted& value) { return UntrustedAccess::text(value).find('\0') != npos; };
      if (has_nul((*filled)[i]) || std::ranges::any_of((*filled)[i].items(), has_nul)) {
        return Refusal{slots[i].name, "nul", "holds a NUL, which PostgreSQL cannot store"};
      }
    }
    const std::lock_guard lock(engine->mutex);
    if (fixed) return fixed->run(*filled);
    std::vector<Untrusted> bound;
    const Result<SqlStatement*> statement = statement_for(*filled, bound);
    if (!statement) return statement.refusal();
    return (*statement)->run(bound);
  }
};

Sql::Sql(const Database& database, std::string_view text, const std::vector<Slot>& slots)
    : state_(std::make_shared<State>()) {
  state_->engine = database.engine_;
  state_->parse(text, slots);
  std::vector<Untrusted> samples;
  for (const Slot& slot : state_->slots) {
    const Untrusted sample = slot.constants.empty() ? Untrusted() : slot.constants[0];
    samples.push_back(slot.max_items > 0 ? Untrusted::list({sample}) : sample);
  }
  const std::lock_guard lock(state_->engine->mutex);
  std::vector<Untrusted> bound;
  state_->statement_for(samples, bound).value();
  const auto is_plain = [](const Hole& hole) { return !hole.spliced && hole.opening.empty(); };
  if (state_->holes.size() == state_->slots.size() && std::ranges::all_of(state_->holes, is_plain)) {
    state_->fixed = std::move(state_->variants.begin()->second);
  }
}

const std::vector<Slot>& Sql::slots() const { return state_->slots; }

Result<Rows> Sql::run(Values values) const {
  const std::vector<Untrusted>& given = UntrustedAccess::items(values);
  const bool is_ready = state_->fixed && state_->engine->dialect == Dialect::sqlite &&
                        !UntrustedAccess::by_name(values) && std::ranges::equal(slots(), given, fits_as_it_is);
  if (!is_ready) return state_->check_and_run(std::move(values));
  const std::lock_guard lock(state_->engine->mutex);
  return state_->fixed->run(given);
}

const Database& Database::declare_schema(const std::string& script) const {
  const std::lock_guard lock(engine_->mutex);
  const Result<void> done = engine_->run_script(script);
  // The script may have begun a transaction, which would swallow all later work.
  if (!done && !engine_->in_transaction) std::ignore = engine_->run_script("ROLLBACK");
  done.value();
  return *this;
}

Result<void> Database::transaction(const std::function<Result<void>()>& work) const {
  const std::lock_guard lock(engine_->mutex);
  if (engine_->in_transaction) return Refusal{"", "database", "transactions do not nest"};
  Result<void> result = engine_->run_script(engine_->dialect == Dialect::sqlite ? "BEGIN IMMEDIATE" : "BEGIN");
  if (!result) return result;
  engine_->in_transaction = true;
  const auto end = [&](bool committed) {
    if (!committed) std::ignore = engine_->run_script("ROLLBACK");
    engine_->in_transaction = false;
  };
  try {
    result = work();
  } catch (...) {
    end(false);
    throw;
  }
  if (result) result = engine_->run_script("COMMIT");
  end(result.ok());
  return result;
}

Result<Rows> SqlReader::query(const Untrusted& statement) const {
  constexpr std::size_t max_query_bytes = 16384;
  if (const Result<void> text = require_text(statement, "query"); !text) return text.refusal();
  const std::string& text = UntrustedAccess::text(statement);
  if (text.size() > max_query_bytes) return refuse(statement, "too-large", "is longer than 16 KiB", "query");
  if (text.find('\0') != npos || !is_utf8(text)) return refuse(statement, "encoding", "is not UTF-8 text", "query");
  Result<Rows> rows = run_(text);
  if (rows) return rows;
  return refuse(statement, rows.refusal().rule, rows.refusal().reason, "query");
}

}  // namespace weir
