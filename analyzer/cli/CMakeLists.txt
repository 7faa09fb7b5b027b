# The whole check as a library, for the program, the language server and tests.
add_library(weir_pipeline STATIC pipeline.cpp)
target_link_libraries(weir_pipeline PUBLIC weir_findings weir_frontend weir_flow)
target_precompile_headers(weir_pipeline REUSE_FROM weir_findings)

add_library(weir_commands STATIC commands.cpp console.cpp init.cpp)
weir_embed(weir_commands templates starter.yaml
  ${PROJECT_SOURCE_DIR}/integration/github/workflow.yml ${PROJECT_SOURCE_DIR}/integration/gitlab/weir.gitlab-ci.yml)
target_link_libraries(weir_commands PUBLIC weir_pipeline weir_report PRIVATE weir_fix weir_lsp)
target_precompile_headers(weir_commands REUSE_FROM weir_findings)

find_package(CLI11 REQUIRED)
add_executable(weir main.cpp)
target_link_libraries(weir PRIVATE weir_commands CLI11::CLI11)
# Optimising CLI11 would triple this file's compile time, to save microseconds.
target_compile_options(weir PRIVATE -O1)
# Debian also links LLVM's libraries into a folder that the loader searches. Elsewhere the installed program must be told.
if(NOT EXISTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libLLVM-22.so OR NOT llvm_lib STREQUAL /usr/lib/llvm-22/lib)
  set_target_properties(weir PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS weir COMPONENT analyzer)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/integration/ci/weir-ci TYPE BIN COMPONENT analyzer)
install(FILES ${PROJECT_SOURCE_DIR}/integration/cmake/WeirCheckConfig.cmake
  DESTINATION ${CMAKE_INSTALL_DATADIR}/cmake/WeirCheck COMPONENT analyzer)
