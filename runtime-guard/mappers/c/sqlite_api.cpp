#include "runtime-guard/mappers/c/bridge.hpp"

using namespace weir::c;

weir_database* weir_database_sqlite(const char* file, weir_refusal* refusal) {
  return guarded(refusal, [&] { return new weir_database{weir::Database::sqlite(text_of(file))}; });
}

weir_sql_reader* weir_sql_reader_sqlite(const char* file, const char* const* tables, const weir_sql_limits* limits,
                                        weir_refusal* refusal) {
  return guarded(refusal, [&] {
    return new weir_sql_reader{weir::SqlReader::sqlite(text_of(file), texts_of(tables), limits_of(limits))};
  });
}
