# The 1.x client comes from the mappers' fixture. This one adds the 2.x client, the conformance suite and jose.
set(client ${CMAKE_CURRENT_BINARY_DIR}/client)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/client client/*.json client/*.mjs)
foreach(file IN LISTS files)
  configure_file(client/${file} ${client}/${file} COPYONLY)
endforeach()
add_test(NAME serve_client_install COMMAND npm ci --ignore-scripts --no-audit --no-fund WORKING_DIRECTORY ${client})
set_tests_properties(serve_client_install PROPERTIES FIXTURES_SETUP serve_client)

foreach(topic assertion conformance declarations lifecycle postgres protocol tools)
  add_test(NAME serve_${topic} WORKING_DIRECTORY ${client} COMMAND node ${topic}.test.mjs $<TARGET_FILE:weir-guard>
    ${PROJECT_SOURCE_DIR}/integration/examples/typed-tools ${CMAKE_CURRENT_BINARY_DIR}/../mappers/client)
  set_tests_properties(serve_${topic} PROPERTIES FIXTURES_REQUIRED "serve_client;mcp_client" TIMEOUT 600)
endforeach()
set_tests_properties(serve_postgres PROPERTIES ENVIRONMENT WEIR_POSTGRES_BIN=${WEIR_POSTGRES_BIN})
