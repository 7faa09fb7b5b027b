add_executable(check_bench check_bench.cpp)
target_link_libraries(check_bench PRIVATE weir_llvm)
add_executable(generate_agent generate_agent.cpp)
