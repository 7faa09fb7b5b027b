weir_test(enforce_test SOURCES coverage_test.cpp differential_test.cpp judge_test.cpp LIBRARIES weir_recorded Weir::sqlite)
target_compile_definitions(enforce_test PRIVATE
  WEIR_INTERPOSER="$<TARGET_FILE:weir-interposer>" WEIR_PAGE="${PROJECT_SOURCE_DIR}/docs/run.md")

weir_test(enforce_linked_test SOURCES linked_test.cpp LIBRARIES Weir::enforce Weir::postgres Weir::sqlite)
target_compile_definitions(enforce_linked_test PRIVATE WEIR_POSTGRES_BIN="${WEIR_POSTGRES_BIN}")

add_executable(enforce_c_test c_api_test.c)
target_link_libraries(enforce_c_test PRIVATE Weir::enforce)
set_target_properties(enforce_c_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
weir_without_leak_check(enforce_c_test)
add_test(NAME enforce_c_test COMMAND enforce_c_test ${CMAKE_CURRENT_BINARY_DIR})

# The mappers' fixture installs the MCP client and the official servers.
set(client ${CMAKE_CURRENT_BINARY_DIR}/../mappers/client)
configure_file(run.test.mjs ${client}/run.test.mjs COPYONLY)
add_test(NAME enforce_run WORKING_DIRECTORY ${client} COMMAND node run.test.mjs
  $<TARGET_FILE:weir-guard> $<TARGET_FILE:notes-unsafe> ${CMAKE_CURRENT_SOURCE_DIR}/servers)
set_tests_properties(enforce_run PROPERTIES FIXTURES_REQUIRED mcp_client TIMEOUT 600)

add_test(NAME enforce_relay COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/relay.test.mjs $<TARGET_FILE:weir-guard>)
set_tests_properties(enforce_relay PROPERTIES TIMEOUT 300)
