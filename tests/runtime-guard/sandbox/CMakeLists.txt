execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE)
set(WEIR_TESTS_RUN_AS ${user} CACHE INTERNAL "")

# weir_test_as_both(NAME ...) is weir_test(), and for root a second run as an ordinary user.
function(weir_test_as_both name)
  weir_test(${name} ${ARGN})
  add_dependencies(${name} weir-guard)
  if(WEIR_TESTS_RUN_AS EQUAL 0)
    add_test(NAME ${name}_as_user
      COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/as-user $<TARGET_FILE:${name}> ${PROJECT_BINARY_DIR})
    set_tests_properties(${name}_as_user PROPERTIES TIMEOUT 600)
  else()
    message(STATUS "${name} will not run as root, since this build is not root's")
  endif()
endfunction()

add_library(weir_sandbox_test_support STATIC support.cpp)
target_link_libraries(weir_sandbox_test_support PUBLIC weir_test_support weir_sandbox)
target_compile_definitions(weir_sandbox_test_support PRIVATE WEIR_GUARD_PROGRAM="$<TARGET_FILE:weir-guard>")
target_precompile_headers(weir_sandbox_test_support REUSE_FROM weir_test_support)

weir_test_as_both(sandbox_test LIBRARIES weir_sandbox_test_support weir_command
  SOURCES command_test.cpp isolation_test.cpp lifecycle_test.cpp limits_test.cpp output_test.cpp proxy_test.cpp
  refusal_test.cpp work_test.cpp)

add_test(NAME sandbox_install_test
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
