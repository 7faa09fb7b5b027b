# Database clients. Statement text is the sink; bound values are not, and rows hold nothing of the statement.
# Aliases such as pqxx::work, and the class `untyped`, are what the checker sees where the headers are absent.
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
  - {rule: network, args: 0, in: "::", function: PQconnectdb PQconnectStart}
  # The fifth, a database's name, may be a whole connection string.
  - {rule: network, args: [0, 1, 2, 4], function: "::PQsetdbLogin"}
  - {rule: network, args: 1, in: "::", function: PQconnectdbParams PQconnectStartParams}
  - {rule: sql, args: 0, in: pqxx::transaction_base pqxx::work pqxx::nontransaction pqxx::read_transaction pqxx::transaction,
     function: exec exec0 exec1 exec_params exec_params0 exec_params1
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
      sql::Connection::prepareStatement untyped::executeQuery untyped::executeUpdate untyped::prepareStatement}
  - {rule: network, args: 0, function: sql::Driver::connect sql::mysql::MySQL_Driver::connect}
  # DuckDB, ODBC and POCO
  - {rule: sql, args: 1, in: "::", function: duckdb_query duckdb_prepare duckdb_extract_statements duckdb_query_arrow
      SQLExecDirect SQLExecDirectA SQLExecDirectW SQLPrepare SQLPrepareA SQLPrepareW}
  - {rule: network, args: 2, in: "::", function: SQLDriverConnect SQLDriverConnectA SQLDriverConnectW}
  - {rule: sql, args: 0, in: duckdb::Connection, function: Query SendQuery PendingQuery Prepare RelationFromQuery}
  - {rule: sql, args: 0, in: duckdb::Relation, function: Filter Project Order Aggregate Query@_}
  - {rule: path, args: 0, in: duckdb::Connection, function: ReadCSV ReadParquet}
  - {rule: sql, args: 0, function: Poco::Data::Session::operator<< Poco::Data::Statement::operator<<}
  # SOCI and Drogon
  - {rule: sql, args: 0, in: soci::session soci::details::once_type soci::details::once_temp_type soci::details::prepare_type
      soci::details::prepare_temp_type drogon::orm::DbClient, function: operator<<}
  - {rule: sql, args: 0, in: drogon::orm::DbClient drogon::orm::Transaction untyped,
     function: execSqlSync execSqlAsync execSqlAsyncFuture execSqlCoro}
  # Redis, whose format is the command and whose %s is one bound value; and MongoDB
  - {rule: sql, args: 1, in: "::", function: redisCommand redisvCommand redisAppendCommand redisvAppendCommand}
  - {rule: sql, args: 3, function: "::redisAsyncCommand"}
  - {rule: network, args: 0, in: "::", function: redisConnect redisConnectWithTimeout redisAsyncConnect mongoc_client_new
      mongoc_uri_new mongoc_uri_new_with_error}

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
      SQLExecDirect SQLPrepare SQLBindParameter redisCommand redisvCommand redisAppendCommand: nothing
      redisCommandArgv redisAppendCommandArgv: sink(sql, *a2)
      # Only a document that was parsed from text can hold operators of the text's choosing.
      bson_new_from_json: result = new(mix(a0)); (*result).parsed = text(a0)
      bson_init_from_json: "*a0 = mix(a1); (*a0).parsed = text(a1)"
      bson_append_utf8: push(*a0, text(a3))
      bson_new: result = new(list()); (*result).parsed = ''
      ? mongoc_collection_find_with_opts mongoc_collection_count_documents mongoc_collection_delete_one
        mongoc_collection_delete_many mongoc_collection_update_one mongoc_collection_update_many
        mongoc_collection_command_simple mongoc_database_command_simple
      : sink(sql, (*a1).parsed)
      mongoc_collection_aggregate mongoc_client_command_simple: sink(sql, (*a2).parsed)
  - in: Poco::Data::Statement
    functions:
      # A bare value is formatted into the statement; use() and bind() give objects of other types.
      operator,@std::basic_string operator,@c_string: sink(sql, a0); return this
      operator, operator<<: return this
  - in: SQLite::Database SQLite::Statement pqxx::transaction_base pqxx::connection pqxx::connection_base
      sql::Statement sql::PreparedStatement sql::Connection duckdb::Connection duckdb::PreparedStatement
      pqxx::work pqxx::nontransaction pqxx::read_transaction pqxx::transaction
      soci::session soci::details::once_temp_type soci::details::prepare_temp_type
    functions:
      "*": nothing
  - in: pqxx::transaction_base pqxx::connection pqxx::connection_base pqxx::work pqxx::nontransaction
      pqxx::read_transaction pqxx::transaction
    functions:
      quote quote_name quote_table quote_columns quote_raw esc esc_like esc_raw: return mix(a0)
      for_query for_stream: call(a1, unknown, unknown, unknown, unknown)
  - in: drogon::orm::DbClient drogon::orm::Transaction
    functions:
      execSqlSync execSqlAsyncFuture execSqlCoro operator<<: nothing
      execSqlAsync: later(a1, unknown); later(a2, unknown)
  - in: pqxx::zview sql::SQLString
    functions:
      constructor: this = text(a0)
