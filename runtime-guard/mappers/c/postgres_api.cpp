#include "runtime-guard/mappers/c/bridge.hpp"

using namespace weir::c;

weir_database* weir_database_postgres(const char* connection, weir_refusal* refusal) {
  return guarded(refusal, [&] { return new weir_database{weir::Database::postgres(text_of(connection))}; });
}

weir_sql_reader* weir_sql_reader_postgres(const char* connection, const char* const* tables,
                                          const weir_sql_limits* limits, weir_refusal* refusal) {
  return guarded(refusal, [&] {
    return new weir_sql_reader{weir::SqlReader::postgres(text_of(connection), texts_of(tables), limits_of(limits))};
  });
}
