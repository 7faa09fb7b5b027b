# Helper programs live in libexec/weir, in the build tree as when installed.
include(CheckLinkerFlag)

set(WEIR_HELPERS_BUILT ${PROJECT_BINARY_DIR}/libexec/weir CACHE INTERNAL "")
set(WEIR_HELPERS_DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/weir CACHE INTERNAL "")

# weir_helper_program(TARGET) builds and installs an executable where the library and weir-guard look for it.
function(weir_helper_program target)
  # The generator expression keeps multi-config generators from adding a folder.
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${WEIR_HELPERS_BUILT}>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  if(PROJECT_IS_TOP_LEVEL)
    install(TARGETS ${target} DESTINATION ${WEIR_HELPERS_DESTINATION} COMPONENT guard)
  else()
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# weir_quick_start(TARGET) links statically where that works: loading libstdc++ takes as long as making a sandbox.
function(weir_quick_start target)
  check_linker_flag(CXX -static-pie WEIR_HAS_STATIC_PIE)
  get_directory_property(options COMPILE_OPTIONS)
  if(WEIR_HAS_STATIC_PIE AND NOT "${CMAKE_CXX_FLAGS} ${options}" MATCHES "-fsanitize")
    target_link_options(${target} PRIVATE -static-pie LINKER:--gc-sections)
  endif()
endfunction()

# weir_without_leak_check(TARGET) is for a program that ends under seccomp or Landlock, where that check cannot use ptrace.
function(weir_without_leak_check target)
  if(WEIR_SANITIZE MATCHES address)
    file(CONFIGURE OUTPUT no_leak_check.c CONTENT "int __lsan_is_turned_off(void) { return 1; }\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/no_leak_check.c)
  endif()
endfunction()
