// The server enforces read-only, one statement and the time limit. A read-only transaction can still read any table and
// call functions that read files or run more SQL, so PostgreSQL's own parser is asked what the query names.
#include <pg_query.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "runtime-guard/mappers/sql/postgres.hpp"

namespace weir {
namespace {

using Json = nlohmann::json;
using Names = std::set<std::string>;

/// Built-in functions that are harmless, though not marked immutable as the other allowed ones are.
const Names& harmless_functions() {
  static const Names names = {"age",
                              "array_to_json",
                              "array_to_string",
                              "concat",
                              "concat_ws",
                              "date",
                              "date_part",
                              "date_trunc",
                              "extract",
                              "format",
                              "generate_series",
                              "json_agg",
                              "json_build_array",
                              "json_build_object",
                              "json_object_agg",
                              "jsonb_agg",
                              "jsonb_build_array",
                              "jsonb_build_object",
                              "length",
                              "money",
                              "name",
                              "now",
                              "numeric",
                              "overlaps",
                              "plainto_tsquery",
                              "random",
                              "row_to_json",
                              "text",
                              "time",
                              "timestamp",
                              "timezone",
                              "to_char",
                              "to_date",
                              "to_json",
                              "to_jsonb",
                              "to_number",
                              "to_timestamp",
                              "to_tsquery",
                              "to_tsvector",
                              "ts_headline",
                              "websearch_to_tsquery"};
  return names;
}

/// Walks a parse tree, and throws Refused for what may not be there.
struct Inspection {
  const std::vector<std::string>& tables;
  /// Names that may be functions. One after a dot keeps it: `row.name` calls name(row) when there is no such column.
  Names functions;

  void note_names(const Json& parts, std::size_t first, const std::string& mark) {
    for (std::size_t i = first; i < parts.size(); ++i) {
      const std::string name = parts[i].contains("String") ? parts[i]["String"].value("sval", "") : "";
      if (!name.empty() && !harmless_functions().contains(name)) functions.insert(mark + name);
    }
  }

  void check_table(const Json& range, const Names& common_tables) const {
    const std::string schema = range.value("schemaname", "");
    const std::string name = range.at("relname");
    const auto named = [&](const std::string& table) { return std::ranges::count(tables, table) > 0; };
    if (schema.empty() ? common_tables.contains(name) || named(name) : named(schema + "." + name)) return;
    throw Refused(unnamed_table(tables));
  }

  void visit(const Json& node, Names common_tables, int depth) {
    if (depth > 400) throw Refused({"", "too-large", "nests too deeply"});
    if (node.contains("withClause")) {
      // A common table is in scope only after its own definition, unless all are recursive.
      const Json& with = node["withClause"];
      const auto name_of = [](const Json& table) { return table.at("CommonTableExpr").value("ctename", ""); };
      for (const Json& table : with.at("ctes")) {
        if (with.value("recursive", false)) common_tables.insert(name_of(table));
      }
      for (const Json& table : with.at("ctes")) {
        visit(table, common_tables, depth + 1);
        common_tables.insert(name_of(table));
      }
    }
    if (node.contains("relname")) check_table(node, common_tables);
    for (const auto& item : node.items()) {
      const std::string& key = item.key();
      const Json& child = item.value();
      if (key == "intoClause" || key == "lockingClause" || (key.ends_with("Stmt") && key != "SelectStmt")) {
        throw Refused({"", "read-only", "must be one SELECT"});
      }
      if (key == "funcname") note_names(child, child.size() - 1, "");
      if (key == "fields" || key == "indirection") note_names(child, key == "fields" ? 1 : 0, ".");
      if (child.is_structured() && key != "withClause") visit(child, common_tables, depth + 1);
    }
  }
};

Result<Names> functions_named_by(const std::string& text, const std::vector<std::string>& tables) {
  const PgQueryParseResult parsed = pg_query_parse(text.c_str());
  const std::string error = parsed.error ? parsed.error->message : "";
  const Json tree = Json::parse(parsed.error ? "" : parsed.parse_tree, nullptr, false);
  pg_query_free_parse_result(parsed);
  if (!tree.is_object()) return Refusal{"", "database", error.empty() ? "cannot be parsed" : error};
  if (!tree.contains("stmts") || tree["stmts"].size() != 1) {
    return Refusal{"", "one-statement", "must be exactly one statement"};
  }
  Inspection inspection{tables};
  try {
    inspection.visit(tree, {}, 0);
  } catch (const Refused& refused) {
    return refused.refusal();
  }
  return inspection.functions;
}

Result<Rows> run_checked(PostgresEngine& engine, const std::string& text, const Names& functions,
                         const SqlLimits& limits) {
  // The parser above read strings in the standard way, so the server must too.
  const Result<void> begun =
      engine.run_script("BEGIN READ ONLY; SET LOCAL standard_conforming_strings = on; SET LOCAL statement_timeout = " +
                        std::to_string(std::clamp<long>(limits.timeout.count(), 1, INT32_MAX)));
  if (!begun) return begun.refusal();
  if (!functions.empty()) {
    const Untrusted names = Json(functions).dump();
    const Result<Rows> unsafe = engine.execute(
        "SELECT proname FROM json_array_elements_text($1) AS used(name) "
        "JOIN pg_catalog.pg_proc ON proname IN (used.name::name, substr(used.name, 2)::name) "
        "WHERE (proname = used.name OR (used.name LIKE '.%' AND 1 BETWEEN pronargs - pronargdefaults AND pronargs)) "
        "AND (provolatile <> 'i' OR pronamespace <> 'pg_catalog'::regnamespace)",
        {&names, 1});
    if (!unsafe) return unsafe.refusal();
    if (!unsafe->empty()) return Refusal{"", "function", "may not call " + unsafe->text(0, 0)};
  }
  return engine.execute(text, {}, &limits);
}

}  // namespace

SqlReader SqlReader::postgres(const std::string& connection, std::vector<std::string> tables, SqlLimits limits) {
  const auto engine = std::make_shared<PostgresEngine>(connection);
  return SqlReader([engine, tables = std::move(tables), limits](const std::string& text) -> Result<Rows> {
    const Result<Names> functions = functions_named_by(text, tables);
    if (!functions) return functions.refusal();
    const std::lock_guard lock(engine->mutex);
    Result<Rows> rows = run_checked(*engine, text, *functions, limits);
    std::ignore = engine->run_script("ROLLBACK");
    return rows;
  });
}

}  // namespace weir
