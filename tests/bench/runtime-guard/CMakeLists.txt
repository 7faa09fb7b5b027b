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
