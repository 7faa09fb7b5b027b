# Found by find_package(WeirCheck), or included by its path.
#
# weir_add_check(NAME [ALL] [TEST] [PATHS path...] [CONFIG file] [BASELINE file] [OPTIONS option...])
#
# Adds a target that runs `weir check` on the current source folder, or on PATHS, and fails unless that is clean.
# ALL runs it in every build, and TEST also registers it with CTest. With CMAKE_EXPORT_COMPILE_COMMANDS on, Weir
# takes the build's own flags.
function(weir_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 check "ALL;TEST" "CONFIG;BASELINE" "PATHS;OPTIONS")
  if(check_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "weir_add_check: unknown arguments: ${check_UNPARSED_ARGUMENTS}")
  endif()
  find_program(WEIR_PROGRAM weir HINTS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin REQUIRED)

  set(command ${WEIR_PROGRAM} check ${check_PATHS})
  if(CMAKE_EXPORT_COMPILE_COMMANDS AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    list(APPEND command -p ${CMAKE_BINARY_DIR})
  endif()
  if(check_CONFIG)
    list(APPEND command --config ${check_CONFIG})
  endif()
  if(check_BASELINE)
    list(APPEND command --baseline ${check_BASELINE})
  endif()
  list(APPEND command ${check_OPTIONS})

  set(all "")
  if(check_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all} COMMAND ${command}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL VERBATIM)
  if(check_TEST)
    add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
endfunction()
