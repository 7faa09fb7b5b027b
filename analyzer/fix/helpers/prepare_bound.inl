// As sqlite3_prepare_v2(), with the values bound to ?1, ?2 and so on.
inline int prepare_bound(sqlite3* database, const std::string& sql, const std::vector<std::string>& values,
                         sqlite3_stmt** statement, const char** tail) {
  int code = sqlite3_prepare_v2(database, sql.c_str(), -1, statement, tail);
  int index = 0;
  for (const std::string& value : values) {
    if (code == SQLITE_OK) code = sqlite3_bind_text(*statement, ++index, value.c_str(), -1, SQLITE_TRANSIENT);
  }
  if (code == SQLITE_OK) return code;
  sqlite3_finalize(*statement);
  *statement = nullptr;
  return code;
}
