# runtime-guard. Filling a mapper is safe; declaring one with untrusted text is not.
version: 1
libraries:
  - folders: [runtime-guard]
sources:
  - {function: weir::Untrusted::unchecked_text, what: text taken out of weir::Untrusted}
sinks:
  - {rule: exec, args: 0, function: "weir::Command::Command@_ weir::Command::Command@_,weir::CommandOptions ::weir_command_declare"}
  - {rule: exec, args: 1, function: "weir::Command::Command@weir::Root,* weir::Command::Command@weir::Isolation,*"}
  - {rule: path, args: 0, function: "weir::Root::Root weir::Database::sqlite weir::SqlReader::sqlite ::weir_root_declare
      ::weir_database_sqlite ::weir_sql_reader_sqlite"}
  - {rule: sql, args: 1, function: "weir::Sql::Sql weir::SqlReader::sqlite weir::SqlReader::postgres ::weir_sql_declare
      ::weir_database_declare_schema ::weir_sql_reader_sqlite ::weir_sql_reader_postgres"}
  - {rule: sql, args: 2, function: "weir::Sql::Sql ::weir_sql_declare"}
  - {rule: sql, args: 0, function: weir::Database::declare_schema}
  - {rule: template, args: 1, function: weir::Template::Template}
  - {rule: network, args: 0, function: "weir::Url::Url weir::Url::within weir::NetworkPolicy::NetworkPolicy
      weir::Database::postgres weir::SqlReader::postgres ::weir_database_postgres ::weir_sql_reader_postgres"}
  - {rule: eval, args: 0, function: weir::Sandbox::Sandbox}
mappers:
  - {rules: exec, accepts: 0, function: weir::Command::run weir::Command::fill, reason: each value fills one typed slot}
  - {rules: exec, accepts: 1, function: "::weir_command_run", reason: each value fills one typed slot}
  - {rules: path, accepts: 0, in: weir::Root, reason: it is opened beneath the root,
     function: read open stat list walk write append make_directory remove remove_all}
  - {rules: path, accepts: [0, 1], function: weir::Root::rename, reason: it is opened beneath the root}
  - {rules: path, accepts: 1, in: "::", reason: it is opened beneath the root, function: weir_root_read weir_root_open
      weir_root_write weir_root_append weir_root_list weir_root_walk weir_root_make_directory weir_root_rename
      weir_root_remove weir_root_remove_all}
  - {rules: path, function: weir::Root::locate, reason: it lies beneath the root}
  - {rules: sql, accepts: 0, function: weir::Sql::run weir::SqlReader::query, reason: values are bound and a query is confined}
  - {rules: sql, accepts: 1, in: "::", function: weir_sql_run weir_sql_reader_query, reason: values are bound and a query is confined}
  - {rules: template, accepts: 0, function: weir::Template::render, reason: values are escaped for their place}
  - {rules: network, accepts: 0, function: weir::Url::fetch, reason: the origin and the address are checked}
  - {rules: network, function: weir::Url::fill, reason: the origin is checked}
  - {rules: eval, accepts: 0, function: weir::Sandbox::run, reason: it runs in a one-use sandbox}
  # Letters, digits and `_` can still name a command or a program, so they are safe only as a part of these.
  - {rules: [sql, path, template], function: weir::Untrusted::identifier, reason: "it is only letters, digits and _"}
models:
  - in: weir::Untrusted weir::Values weir::Values::Item
    functions:
      constructor: this = a0
      operator[]: return this[a0]
      named items identifier: return this
      unchecked_text: return unknown
      one_of: return a0[]
      choose: return a0[][1]
      integer number boolean index_in kind size: nothing
  - in: weir::Result
    functions:
      value operator*: return this
      operator->: return &this
      value_or: return either(this, a0)
      "*": nothing
  - in: weir
    functions:
      untrusted: return a0
  - in: weir::Command weir::Root weir::Sql weir::SqlReader weir::Database weir::Url weir::Sandbox
    functions:
      "*": nothing
  - functions:
      weir::Root::locate weir::Url::fill weir::Template::render weir::Pattern::match: return mix(unknown, a0..)
      weir::Database::transaction: call(a0)
      weir::Sandbox::run: >-
        sink(path, a0.'weir::SandboxTask::in'); sink(path, a0.'weir::SandboxTask::out');
        sink(exec, a0.'weir::SandboxTask::host_program')
      ::weir_root_read ::weir_command_run ::weir_sql_run ::weir_sql_reader_query: nothing
