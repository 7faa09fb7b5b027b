add_library(weir_project STATIC
  build_files.cpp build_scripts.cpp cmake.cpp cmake_syntax.cpp database.cpp directives.cpp flags.cpp generated.cpp
  guard_headers.cpp guesses.cpp includes.cpp json_io.cpp libraries.cpp paths.cpp project.cpp
  system_headers.cpp tree.cpp)
target_link_libraries(weir_project PUBLIC weir_ir weir_policy)
target_compile_definitions(weir_project PRIVATE WEIR_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
file(GLOB guard_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime-guard/include/weir/*)
weir_embed(weir_project guard_headers ${guard_headers})
