add_executable(sandbox_bench sandbox_bench.cpp)
target_include_directories(sandbox_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sandbox_bench PRIVATE weir_sandbox)
target_compile_definitions(sandbox_bench PRIVATE WEIR_GUARD_PROGRAM="$<TARGET_FILE:weir-guard>")
add_dependencies(sandbox_bench weir-guard)

add_executable(scan_bench scan_bench.cpp ${PROJECT_SOURCE_DIR}/tests/support/scratch_dir.cpp)
target_include_directories(scan_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(scan_bench PRIVATE weir_sandbox benchmark::benchmark)

add_executable(mappers_bench mappers_bench.cpp ${PROJECT_SOURCE_DIR}/tests/support/scratch_dir.cpp)
target_include_directories(mappers_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mappers_bench PRIVATE Weir::command Weir::sqlite benchmark::benchmark)

find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
add_executable(serve_bench serve_bench.cpp ${PROJECT_SOURCE_DIR}/tests/support/scratch_dir.cpp)
target_include_directories(serve_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(serve_bench PRIVATE weir_command weir_sandbox OpenSSL::Crypto)
target_compile_definitions(serve_bench PRIVATE WEIR_GUARD_PROGRAM="$<TARGET_FILE:weir-guard>")
add_dependencies(serve_bench weir-guard)

file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(empty_library MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_options(empty_library PRIVATE -nostdlib LINKER:-z,noseparate-code,-z,norelro)
add_executable(enforce_bench enforce_bench.cpp ${PROJECT_SOURCE_DIR}/tests/support/scratch_dir.cpp)
target_link_libraries(enforce_bench PRIVATE weir_session)
target_compile_definitions(enforce_bench PRIVATE WEIR_EMPTY_LIBRARY="$<TARGET_FILE:empty_library>"
  WEIR_GUARD_PROGRAM="$<TARGET_FILE:weir-guard>" WEIR_NOTES_SERVER="$<TARGET_FILE:notes-unsafe>"
  WEIR_TEST_SERVERS="${PROJECT_SOURCE_DIR}/tests/runtime-guard/enforce/servers")
add_dependencies(enforce_bench empty_library weir-guard notes-unsafe)
