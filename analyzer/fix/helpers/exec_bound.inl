// As sqlite3_exec() for one statement, with the values bound to ?1, ?2 and so on.
inline int exec_bound(sqlite3* database, const std::string& sql, const std::vector<std::string>& values,
                      int (*on_row)(void*, int, char**, char**), void* context, char** error) {
  sqlite3_stmt* statement = nullptr;
  int code = prepare_bound(database, sql, values, &statement, nullptr);
  while (code == SQLITE_OK && (code = sqlite3_step(statement)) == SQLITE_ROW) {
    const int count = sqlite3_column_count(statement);
    std::vector<char*> cells, names;
    for (int i = 0; on_row && i < count; ++i) {
      cells.push_back(reinterpret_cast<char*>(const_cast<unsigned char*>(sqlite3_column_text(statement, i))));
      names.push_back(const_cast<char*>(sqlite3_column_name(statement, i)));
    }
    code = on_row && on_row(context, count, cells.data(), names.data()) != 0 ? SQLITE_ABORT : SQLITE_OK;
  }
  sqlite3_finalize(statement);
  if (code == SQLITE_DONE) code = SQLITE_OK;
  const char* message = code == SQLITE_ABORT ? sqlite3_errstr(code) : sqlite3_errmsg(database);
  if (error) *error = code == SQLITE_OK ? nullptr : sqlite3_mprintf("%s", message);
  return code;
}
