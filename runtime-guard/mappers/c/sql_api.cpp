#include "runtime-guard/mappers/c/bridge.hpp"

using namespace weir::c;

struct weir_sql : weir::Sql {};

namespace {

void visit_all(const weir::Rows& rows, weir_row_visitor* visit, void* context) {
  const size_t width = rows.columns().size();
  std::vector<std::string> texts(width);
  std::vector<const char*> cells(width);
  std::vector<const char*> columns(width);
  for (size_t row = 0; visit && row < rows.size(); ++row) {
    for (size_t i = 0; i < width; ++i) {
      texts[i] = rows.text(row, i);
      cells[i] = rows.is_null(row, i) ? nullptr : texts[i].c_str();
      columns[i] = rows.columns()[i].c_str();
    }
    visit(width, cells.data(), columns.data(), context);
  }
}

}  // namespace

int weir_database_declare_schema(const weir_database* database, const char* script, weir_refusal* refusal) {
  return guarded(refusal, [&] { required(database).declare_schema(text_of(script)); });
}

void weir_database_free(weir_database* database) { delete database; }

weir_sql* weir_sql_declare(const weir_database* database, const char* text, const weir_slot* slots, size_t count,
                           weir_refusal* refusal) {
  return guarded(refusal, [&] {
    std::vector<weir::Slot> declared(count);
    for (size_t i = 0; i < count; ++i) declared[i] = slot_of(slots[i]);
    return new weir_sql{weir::Sql(required(database), text_of(text), declared)};
  });
}

void weir_sql_free(weir_sql* sql) { delete sql; }

int64_t weir_sql_run(const weir_sql* sql, const weir_value* values, size_t count, weir_row_visitor* visit,
                     void* context, weir_refusal* refusal) {
  return guarded(refusal, [&] {
    const weir::Rows rows = *required(sql).run(values_of(values, count));
    visit_all(rows, visit, context);
    return rows.changed();
  });
}

void weir_sql_reader_free(weir_sql_reader* reader) { delete reader; }

int weir_sql_reader_query(const weir_sql_reader* reader, const char* statement, weir_row_visitor* visit, void* context,
                          weir_refusal* refusal) {
  return guarded(refusal, [&] { visit_all(*required(reader).query(statement), visit, context); });
}
