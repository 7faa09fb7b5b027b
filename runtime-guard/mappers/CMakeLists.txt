weir_component(core DESCRIPTION "Untrusted values, typed slots and refusals" SOURCES slot.cpp untrusted.cpp writing.cpp)
target_compile_features(weir_core PUBLIC cxx_std_17)

weir_component(root DESCRIPTION "Files beneath one directory"
  SOURCES beneath.cpp root.cpp root_changes.cpp c/root_api.cpp USES core)

weir_component(command DESCRIPTION "Programs with typed arguments and no shell"
  SOURCES command.cpp confinement.cpp processes.cpp shape.cpp supervisor.cpp c/command_api.cpp USES root rules)
# The supervisor runs on a stack of its own, as a thread that no sanitizer or stack protector knows of.
set_source_files_properties(supervisor.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-stack-protector;-O2")

weir_component(address DESCRIPTION "Allowed origins and classes of address" SOURCES address.cpp USES core)
weir_component(pattern DESCRIPTION "Values that match an RE2 pattern" SOURCES pattern.cpp USES core PKG_CONFIG re2)
weir_component(json DESCRIPTION "Untrusted values from nlohmann-json" USES core PKG_CONFIG nlohmann_json)
if(TARGET weir_pattern)
  # RE2's compiler flags would otherwise reach users, and clash with their precompiled headers.
  set_target_properties(PkgConfig::weir_re2 PROPERTIES INTERFACE_COMPILE_OPTIONS "")
endif()

weir_component(url DESCRIPTION "URLs at allowed origins, and their fetch"
  SOURCES fetch.cpp url.cpp USES address PKG_CONFIG libcurl)
weir_component(template DESCRIPTION "HTML, JSON and CSV with escaped holes"
  SOURCES template/html_places.cpp template/places.cpp template/template.cpp USES core)

weir_component(sql DESCRIPTION "Constant SQL with bound values" SOURCES sql/rows.cpp sql/sql.cpp c/sql_api.cpp USES core)
weir_component(sqlite DESCRIPTION "Sql on SQLite"
  SOURCES sql/sqlite.cpp sql/sqlite_reader.cpp c/sqlite_api.cpp USES sql PKG_CONFIG sqlite3)
weir_component(postgres DESCRIPTION "Sql on PostgreSQL"
  SOURCES sql/postgres.cpp sql/postgres_reader.cpp c/postgres_api.cpp USES sql json PKG_CONFIG libpq LIBRARIES pg_query)
