include(programs.cmake)

add_library(weir_sandbox_common OBJECT files.cpp wire.cpp)
target_include_directories(weir_sandbox_common PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/runtime-guard/include)

add_executable(weir-sandbox
  helper/base.cpp helper/cgroup.cpp helper/diagnosis.cpp helper/host.cpp helper/init.cpp
  helper/landlock.cpp helper/main.cpp helper/seccomp.cpp helper/task.cpp helper/usage.cpp helper/watchdog.cpp
  helper/workspace.cpp)
target_link_libraries(weir-sandbox PRIVATE weir_sandbox_common)
weir_helper_program(weir-sandbox)
weir_quick_start(weir-sandbox)
weir_without_leak_check(weir-sandbox)
if(WEIR_SANITIZE MATCHES thread)
  # The helper has one thread, and that sanitizer cannot follow its clone() into new namespaces.
  target_compile_options(weir_sandbox_common PUBLIC -fno-sanitize=thread)
  target_link_options(weir-sandbox PRIVATE -fno-sanitize=thread)
endif()

add_executable(weir-proxy proxy/gate.cpp proxy/main.cpp)
target_link_libraries(weir-proxy PRIVATE weir_sandbox_common weir_address -pthread)
weir_helper_program(weir-proxy)

weir_component(sandbox DESCRIPTION "One-use isolation for code that must run" USES address root scan
  SOURCES helper_process.cpp isolation.cpp policy.cpp runner.cpp sandbox.cpp session.cpp supply.cpp
  $<TARGET_OBJECTS:weir_sandbox_common>)
add_dependencies(weir_sandbox weir-sandbox weir-proxy)

set(installed ${CMAKE_INSTALL_FULL_LIBEXECDIR}/weir)
file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${installed})
file(RELATIVE_PATH from_prefix ${CMAKE_INSTALL_PREFIX} ${installed})
set_source_files_properties(helper_process.cpp PROPERTIES
  COMPILE_DEFINITIONS "WEIR_HELPERS_INSTALLED=\"${installed}\";WEIR_HELPERS_FROM_BIN=\"${from_bin}\"")
target_compile_definitions(weir_sandbox INTERFACE
  $<BUILD_INTERFACE:WEIR_HELPER_DIR="${WEIR_HELPERS_BUILT}">
  $<INSTALL_INTERFACE:WEIR_HELPER_DIR="$<INSTALL_PREFIX>/${from_prefix}">)

if(PROJECT_IS_TOP_LEVEL)
  install(FILES ${PROJECT_SOURCE_DIR}/integration/apparmor/weir-sandbox
    DESTINATION ${CMAKE_INSTALL_DATADIR}/weir/apparmor COMPONENT guard)
endif()
