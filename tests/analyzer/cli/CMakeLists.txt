weir_test(pipeline_test SOURCES pipeline_test.cpp LIBRARIES weir_pipeline)

# The other tests run the weir program itself. They are JavaScript because the browser driver and the SARIF validator are.
set(tools ${CMAKE_CURRENT_BINARY_DIR}/tools)
foreach(file package.json package-lock.json)
  configure_file(${file} ${tools}/${file} COPYONLY)
endforeach()
add_test(NAME cli_tools COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_tools WORKING_DIRECTORY ${tools})
set_tests_properties(cli_tools PROPERTIES FIXTURES_SETUP cli_tools)

set(suites audit command explain files gate templates)
if(TARGET weir-guard)
  list(APPEND suites guard)
endif()
foreach(suite IN LISTS suites)
  add_test(NAME cli_${suite} COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.test.mjs)
  set_tests_properties(cli_${suite} PROPERTIES FIXTURES_REQUIRED cli_tools TIMEOUT 600 ENVIRONMENT
    "WEIR=$<TARGET_FILE:weir>;WEIR_SOURCE=${PROJECT_SOURCE_DIR};WEIR_TOOLS=${tools};WEIR_CXX=${CMAKE_CXX_COMPILER}")
endforeach()

add_test(NAME lint_workflow COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lint_workflow ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(lint_workflow PROPERTIES LABELS conda)
