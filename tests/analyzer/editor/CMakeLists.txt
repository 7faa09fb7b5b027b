set(environment "WEIR=$<TARGET_FILE:weir>" WEIR_SOURCE=${PROJECT_SOURCE_DIR} WEIR_TOOLS=${CMAKE_CURRENT_BINARY_DIR}
  WEIR_CXX=${CMAKE_CXX_COMPILER})
set(suites lsp fix_sql)
if(WEIR_GUARD)
  # The rewritten programs are linked with the guard, and run.
  list(APPEND suites fix_shell)
  set(libraries weir_command weir_root weir_core weir_rules)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>")
  list(JOIN libraries ":" libraries)
  list(APPEND environment WEIR_LIBRARIES=${libraries})
endif()
foreach(suite IN LISTS suites)
  add_test(NAME editor_${suite} COMMAND node --test ${CMAKE_CURRENT_SOURCE_DIR}/${suite}.test.mjs)
  set_tests_properties(editor_${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()

add_test(NAME editor_neovim COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_neovim)
add_test(NAME editor_vscode COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pack_extension)
set_tests_properties(editor_neovim editor_vscode PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
