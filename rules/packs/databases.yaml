# Database clients. Statement text is the sink; bound values are not, and rows hold nothing of the statement.
version: 1
sinks:
  # SQLite
  - {rule: sql, args: 1, in: "::", function: sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3
      sqlite3_prepare16 sqlite3_prepare16_v2 sqlite3_prepare16_v3 sqlite3_get_table}
  - {rule: path, args: 0, in: "::", function: sqlite3_open sqlite3_open_v2 sqlite3_open16 duckdb_open duckdb_open_ext}
  - {rule: eval, args: 1, function: "::sqlite3_load_extension"}
  - {rule: sql, args: 0, in: SQLite::Database, function: exec tryExec execAndGet}
  - {rule: sql, args: 1, function: SQLite::Statement::Statement}
  - {rule: path, args: 0, function: SQLite::Database::Database duckdb::DuckDB::DuckDB}
  - {rule: eval, args: 0, function: SQLite::Database::loadExtension}
  # PostgreSQL
  - {rule: sql, args: 1, in: "::", function: PQexec PQexecParams PQsendQuery PQsendQueryParams}
  - {rule: sql, args: 2, in: "::", function: PQprepare PQsendPrepare}
  - {rule: network, args: 0, in: "::", function: PQconnectdb PQconnectStart PQsetdbLogin}
  - {rule: network, args: 1, in: "::", function: PQconnectdbParams PQconnectStartParams}
  - {rule: sql, args: 0, in: pqxx::transaction_base, function: exec exec0 exec1 exec_params exec_params0 exec_params1
      query query1 query01 query_value stream for_query for_stream}
  - {rule: sql, args: 1, in: pqxx::transaction_base, function: exec_n exec_params_n query_n}
  - {rule: sql, args: 1, function: "pqxx::connection::prepare@_,_ pqxx::connection_base::prepare@_,_"}
  - {rule: sql, args: 0, function: pqxx::connection::prepare@_ pqxx::pipeline::insert}
  - {rule: network, args: 0, function: pqxx::connection::connection}
  # MySQL and MariaDB
  - {rule: sql, args: 1, in: "::", function: mysql_query mysql_real_query mysql_send_query mysql_stmt_prepare
      mariadb_stmt_execute_direct}
  - {rule: network, args: 1, function: "::mysql_real_connect"}
  - {rule: sql, args: 0, function: sql::Statement::execute sql::Statement::executeQuery sql::Statement::executeUpdate
      sql::Connection::prepareStatement}
  # DuckDB, ODBC and POCO
  - {rule: sql, args: 1, in: "::", function: duckdb_query duckdb_prepare duckdb_extract_statements SQLExecDirect SQLPrepare}
  - {rule: sql, args: 0, in: duckdb::Connection, function: Query SendQuery PendingQuery Prepare}
  - {rule: sql, args: 0, function: Poco::Data::Session::operator<< Poco::Data::Statement::operator<<}

models:
  - in: "::"
    functions:
      sqlite3_mprintf sqlite3_vmprintf: return new(printf(a0, a1..))
      sqlite3_snprintf: "*a1 = printf(a2, a3..); return a1"
      sqlite3_exec: call(a2, a3)
      PQescapeLiteral PQescapeIdentifier: return new(mix(a1))
      PQescapeStringConn mysql_real_escape_string: "*a1 = mix(a2)"
      ? sqlite3_open sqlite3_open_v2 sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3 sqlite3_bind_text
        sqlite3_bind_text16 sqlite3_bind_text64 sqlite3_bind_blob sqlite3_bind_int sqlite3_bind_int64
        sqlite3_bind_double sqlite3_step sqlite3_reset sqlite3_finalize sqlite3_column_text sqlite3_errmsg sqlite3_free
        sqlite3_get_table PQconnectdb PQexec PQexecParams PQexecPrepared PQprepare PQsendQuery PQsendQueryParams
        PQsendQueryPrepared PQgetvalue mysql_real_connect mysql_query mysql_real_query mysql_stmt_prepare
        mysql_stmt_bind_param duckdb_query duckdb_prepare duckdb_bind_varchar duckdb_bind_varchar_length
      : nothing
  - in: SQLite::Database SQLite::Statement pqxx::transaction_base pqxx::connection pqxx::connection_base
      sql::Statement sql::PreparedStatement sql::Connection duckdb::Connection duckdb::PreparedStatement
    functions:
      "*": nothing
  - in: pqxx::transaction_base pqxx::connection pqxx::connection_base
    functions:
      quote quote_name quote_table quote_columns quote_raw esc esc_like esc_raw: return mix(a0)
      for_query for_stream: call(a1, unknown, unknown, unknown, unknown)
  - in: pqxx::zview sql::SQLString
    functions:
      constructor: this = text(a0)
