// The server enforces read-only, one statement and the time limit. A read-only transaction can still read any table and
// call functions that read files or run more SQL, so PostgreSQL's own parser is asked what the query names.
#include <pg_query.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "runtime-guard/mappers/sql/postgres.hpp"

static_assert(PG_VERSION_NUM >= 150000,
              "older parse trees spell names differently, and their functions would go unchecked");

namespace weir {
namespace {

using Json = nlohmann::json;
using Names = std::set<std::string>;

/// Built-in functions that are harmless, though not marked immutable as the other allowed ones are. An SQL array.
constexpr char harmless_functions[] =
    "{age, array_to_json, array_to_string, clock_timestamp, concat, concat_ws, convert_from, convert_to, date, "
    "date_add, date_part, date_subtract, date_trunc, extract, format, generate_series, json_agg, json_build_array, "
    "json_build_object, json_object_agg, json_to_record, json_to_recordset, jsonb_agg, jsonb_build_array, "
    "jsonb_build_object, jsonb_to_record, jsonb_to_recordset, length, make_timestamptz, money, name, now, numeric, "
    "overlaps, phraseto_tsquery, plainto_tsquery, quote_literal, quote_nullable, random, row_to_json, "
    "statement_timestamp, text, time, timestamp, timestamptz, timetz, timezone, to_char, to_date, to_json, to_jsonb, "
    "to_number, to_timestamp, to_tsquery, to_tsvector, transaction_timestamp, ts_headline, websearch_to_tsquery}";

/// Any function of that name, on the search path or in a schema that the query names, may be the one called. Extensions
/// such as citext add their own `max`, which must not cost the built-in one.
constexpr char unsafe_functions[] = R"(
    SELECT proname FROM json_array_elements_text($1) AS used(name)
    JOIN pg_catalog.pg_proc AS found ON proname IN (used.name::name, substr(used.name, 2)::name)
    WHERE (proname = used.name OR (used.name LIKE '.%' AND 1 BETWEEN pronargs - pronargdefaults AND pronargs))
    AND pronamespace IN (SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = ANY(current_schemas(true))
                         OR nspname IN (SELECT json_array_elements_text($3)::name))
    AND CASE WHEN pronamespace = 'pg_catalog'::regnamespace THEN provolatile <> 'i' AND proname <> ALL($2::name[])
        ELSE provolatile <> 'i'
          OR NOT EXISTS (SELECT FROM pg_catalog.pg_depend
                         WHERE classid = 'pg_catalog.pg_proc'::regclass AND objid = found.oid AND deptype = 'e')
          OR NOT EXISTS (SELECT FROM pg_catalog.pg_proc
                         WHERE proname = found.proname AND pronamespace = 'pg_catalog'::regnamespace) END)";

struct Calls {
  /// Names that may be functions. One after a dot keeps it: `row.name` calls name(row) when there is no such column.
  Names functions;
  /// Names that may be their schemas.
  Names schemas;
};

/// Walks a parse tree, and throws Refused for what may not be there.
struct Inspection {
  const std::vector<std::string>& tables;
  Calls calls;

  static void note_names(Names& names, const Json& parts, std::size_t first, const std::string& mark) {
    for (std::size_t i = first; i < parts.size(); ++i) {
      const std::string name = parts[i].contains("String") ? parts[i]["String"].value("sval", "") : "";
      if (!name.empty()) names.insert(mark + name);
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
      if (key == "funcname") {
        note_names(calls.functions, child, child.size() - 1, "");
        note_names(calls.schemas, child, 0, "");
      }
      if (key == "fields" || key == "indirection") {
        note_names(calls.functions, child, key == "fields" ? 1 : 0, ".");
      }
      if (child.is_structured() && key != "withClause") visit(child, common_tables, depth + 1);
    }
  }
};

Result<Calls> calls_in(const std::string& text, const std::vector<std::string>& tables) {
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
  return inspection.calls;
}

Result<Rows> run_checked(PostgresEngine& engine, const std::string& text, const Calls& calls, const SqlLimits& limits) {
  // The parser above read strings in the standard way, so the server must too.
  const Result<void> begun =
      engine.run_script("BEGIN READ ONLY; SET LOCAL standard_conforming_strings = on; SET LOCAL statement_timeout = " +
                        std::to_string(std::clamp<long>(limits.timeout.count(), 1, INT32_MAX)));
  if (!begun) return begun.refusal();
  if (!calls.functions.empty()) {
    const Untrusted names[] = {Json(calls.functions).dump(), harmless_functions, Json(calls.schemas).dump()};
    const Result<Rows> unsafe = engine.execute(unsafe_functions, names);
    if (!unsafe) return unsafe.refusal();
    if (!unsafe->empty()) return Refusal{"", "function", "may not call " + unsafe->text(0, 0)};
  }
  return engine.execute(text, {}, &limits);
}

}  // namespace

SqlReader SqlReader::postgres(const std::string& connection, std::vector<std::string> tables, SqlLimits limits) {
  const auto engine = std::make_shared<PostgresEngine>(connection);
  return SqlReader([engine, tables = std::move(tables), limits](const std::string& text) -> Result<Rows> {
    const Result<Calls> calls = calls_in(text, tables);
    if (!calls) return calls.refusal();
    const std::lock_guard lock(engine->mutex);
    Result<Rows> rows = run_checked(*engine, text, *calls, limits);
    std::ignore = engine->run_script("ROLLBACK");
    return rows;
  });
}

}  // namespace weir
