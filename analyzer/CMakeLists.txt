# Only the headers and the two shared libraries are needed, so Clang's CMake package, which insists on every static
# library and tool, is not used.
find_program(WEIR_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
execute_process(COMMAND ${WEIR_LLVM_CONFIG} --version --includedir --libdir --bindir
  OUTPUT_VARIABLE llvm COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" llvm "${llvm}")
list(POP_FRONT llvm llvm_version llvm_include llvm_lib llvm_bin)
if(NOT llvm_version MATCHES "^22\\.")
  message(FATAL_ERROR "The checker needs LLVM 22, not ${llvm_version}. Set WEIR_LLVM_CONFIG to its llvm-config.")
endif()
find_library(WEIR_LLVM_LIBRARY NAMES LLVM-22 LLVM HINTS ${llvm_lib} REQUIRED)
find_library(WEIR_CLANG_LIBRARY NAMES clang-cpp HINTS ${llvm_lib} REQUIRED)

# That folder also holds libc++'s cxxabi.h and unwind.h, which must not hide GCC's.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/llvm-include)
foreach(folder clang clang-c llvm llvm-c)
  file(CREATE_LINK ${llvm_include}/${folder} ${CMAKE_CURRENT_BINARY_DIR}/llvm-include/${folder} SYMBOLIC)
endforeach()

add_library(weir_llvm INTERFACE)
target_include_directories(weir_llvm SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/llvm-include)
target_include_directories(weir_llvm INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(weir_llvm INTERFACE ${WEIR_LLVM_LIBRARY})
target_compile_definitions(weir_llvm INTERFACE WEIR_CLANG="${llvm_bin}/clang" WEIR_VERSION="${PROJECT_VERSION}")

add_subdirectory(ir)
add_subdirectory(project)
add_subdirectory(frontend)
add_subdirectory(flow)
add_subdirectory(findings)
add_subdirectory(report)
add_subdirectory(fix)
add_subdirectory(lsp)
add_subdirectory(cli)
