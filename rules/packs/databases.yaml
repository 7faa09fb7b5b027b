# Database clients. Statement text is the sink; bound values are not.
version: 1
sinks:
  - {rule: sql, args: 1, in: "::", function: sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3
      sqlite3_prepare16 sqlite3_prepare16_v2 sqlite3_prepare16_v3 sqlite3_get_table PQexec PQexecParams PQsendQuery
      PQsendQueryParams}
  - {rule: sql, args: 2, in: "::", function: PQprepare PQsendPrepare}
  - {rule: path, args: 0, in: "::", function: sqlite3_open sqlite3_open_v2 sqlite3_open16}
  - {rule: eval, args: 1, function: "::sqlite3_load_extension"}
  - {rule: network, args: 0, in: "::", function: PQconnectdb PQconnectStart}
models:
  - in: "::"
    functions:
      sqlite3_mprintf sqlite3_vmprintf: return new(printf(a0, a1..))
      sqlite3_snprintf: "*a1 = printf(a2, a3..); return a1"
      sqlite3_exec: call(a2, a3)
      ? sqlite3_open sqlite3_open_v2 sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3 sqlite3_bind_text
        sqlite3_bind_text16 sqlite3_bind_text64 sqlite3_bind_blob sqlite3_bind_int sqlite3_bind_int64
        sqlite3_bind_double sqlite3_step sqlite3_reset sqlite3_finalize sqlite3_column_text sqlite3_errmsg sqlite3_free
        PQexec PQexecParams PQexecPrepared PQprepare PQsendQuery PQsendQueryParams PQgetvalue
      : nothing
