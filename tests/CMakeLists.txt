find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)

# Every test shares one precompiled header: GoogleTest is most of a test file's compile time.
add_library(weir_test_support STATIC support/scratch_dir.cpp)
target_include_directories(weir_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(weir_test_support PUBLIC GTest::gmock_main)
target_compile_options(weir_test_support PUBLIC -O0)
target_precompile_headers(weir_test_support PRIVATE
  <gmock/gmock.h> <gtest/gtest.h> <filesystem> <fstream> <random> <thread>)

# weir_test(NAME SOURCES file... LIBRARIES target...) builds one GoogleTest program and runs it as one CTest test.
function(weir_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE weir_test_support ${test_LIBRARIES})
  # The header was compiled as library code, and Clang rejects it under -fPIE.
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name} PRIVATE -fPIC)
  target_precompile_headers(${name} REUSE_FROM weir_test_support)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(rules)
if(WEIR_ANALYZER)
  add_subdirectory(analyzer)
  add_subdirectory(analyzer/editor)
endif()
if(WEIR_GUARD)
  add_subdirectory(runtime-guard)
endif()
add_subdirectory(fuzz)
add_subdirectory(packaging)
add_subdirectory(bench)
