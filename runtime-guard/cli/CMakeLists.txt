add_library(weir_cli_options STATIC options.cpp)
target_include_directories(weir_cli_options PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(weir_cli_options PUBLIC weir_sandbox)
target_compile_definitions(weir_cli_options INTERFACE WEIR_VERSION="${PROJECT_VERSION}")

add_executable(weir-guard main.cpp sandbox_command.cpp scan_command.cpp)
target_link_libraries(weir-guard PRIVATE weir_cli_options weir_sandbox)
weir_quick_start(weir-guard)
install(TARGETS weir-guard COMPONENT guard)

# weir_guard_subcommand(NAME SOURCES file... LIBRARIES target...) builds the program that `weir-guard NAME` executes,
# with the arguments after NAME. It also needs a row in main.cpp's table.
function(weir_guard_subcommand name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(weir-guard-${name} ${arg_SOURCES})
  target_link_libraries(weir-guard-${name} PRIVATE weir_cli_options ${arg_LIBRARIES})
  weir_helper_program(weir-guard-${name})
  add_dependencies(weir-guard weir-guard-${name})
endfunction()

find_package(nlohmann_json REQUIRED)
weir_guard_subcommand(doctor LIBRARIES nlohmann_json::nlohmann_json
  SOURCES doctor/attempts.cpp doctor/canaries.cpp doctor/escape_calls.cpp doctor/main.cpp doctor/probes.cpp)
weir_without_leak_check(weir-guard-doctor)
add_library(weir_relay STATIC ../enforce/relay.cpp ../enforce/requests.cpp)
target_link_libraries(weir_relay PUBLIC weir_messages weir_session)
weir_guard_subcommand(run SOURCES ../enforce/run_main.cpp LIBRARIES weir_relay)
weir_guard_subcommand(judge SOURCES ../enforce/judge_main.cpp LIBRARIES weir_messages weir_recorded)
