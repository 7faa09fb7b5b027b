find_package(PkgConfig REQUIRED)
pkg_check_modules(gumbo REQUIRED IMPORTED_TARGET gumbo)
file(GLOB postgres_folders /usr/lib/postgresql/*/bin)
find_path(WEIR_POSTGRES_BIN initdb HINTS ${postgres_folders} REQUIRED)

weir_test(mappers_test
  SOURCES address_test.cpp command_test.cpp root_test.cpp sql_test.cpp template_test.cpp untrusted_test.cpp url_test.cpp
    writing_test.cpp
  LIBRARIES Weir::command Weir::json Weir::pattern Weir::postgres Weir::sqlite Weir::template Weir::url PkgConfig::gumbo)
target_compile_definitions(mappers_test PRIVATE WEIR_POSTGRES_BIN="${WEIR_POSTGRES_BIN}")

add_executable(mappers_c_test c_api_test.c)
target_link_libraries(mappers_c_test PRIVATE Weir::command Weir::sqlite)
set_target_properties(mappers_c_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME mappers_c_test COMMAND mappers_c_test)

# Compiling it is the test, of the headers as C++17 too.
add_library(mappers_misuse OBJECT misuse.cpp)
target_link_libraries(mappers_misuse PRIVATE Weir::json)
set_target_properties(mappers_misuse PROPERTIES CXX_STANDARD 17)

add_test(NAME mappers_packaging COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging-test ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
set_tests_properties(mappers_packaging PROPERTIES ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")

add_subdirectory(${PROJECT_SOURCE_DIR}/integration/examples/notes-server notes-server)
set(client ${CMAKE_CURRENT_BINARY_DIR}/client)
foreach(file package.json package-lock.json notes-server.test.mjs)
  configure_file(client/${file} ${client}/${file} COPYONLY)
endforeach()
add_test(NAME mcp_client_install COMMAND npm ci --ignore-scripts --no-audit --no-fund WORKING_DIRECTORY ${client})
add_test(NAME notes_server COMMAND node notes-server.test.mjs $<TARGET_FILE:notes-unsafe> $<TARGET_FILE:notes-guarded>
  ${PROJECT_SOURCE_DIR}/integration/examples/notes-server WORKING_DIRECTORY ${client})
set_tests_properties(mcp_client_install PROPERTIES FIXTURES_SETUP mcp_client)
set_tests_properties(notes_server PROPERTIES FIXTURES_REQUIRED mcp_client TIMEOUT 300)
