# The parsers are linked into this program alone, never into the library.
pkg_check_modules(weir_parsers IMPORTED_TARGET GLOBAL expat gumbo libarchive libqpdf md4c-html nlohmann_json)
if(NOT weir_parsers_FOUND)
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "weir-scanner needs the libraries in runtime-guard/scan/packages.txt")
  endif()
  message(STATUS "weir-scanner is left out, so no file can be exported from a sandbox")
  return()
endif()

add_library(weir_formats OBJECT
  archive.cpp auto_run.cpp delimited.cpp elements.cpp formula.cpp html.cpp inspect.cpp item.cpp json.cpp
  markdown.cpp office.cpp pdf.cpp pickle.cpp signatures.cpp xml.cpp zip_layout.cpp)
target_link_libraries(weir_formats PUBLIC weir_root weir_scan PkgConfig::weir_parsers)
target_compile_definitions(weir_formats PUBLIC _GLIBCXX_ASSERTIONS POINTERHOLDER_TRANSITION=4)
target_compile_options(weir_formats PUBLIC -fstack-protector-strong)
target_include_directories(weir_formats PUBLIC ${PROJECT_SOURCE_DIR})

add_executable(weir-scanner main.cpp)
target_link_libraries(weir-scanner PRIVATE weir_formats)
include(../../sandbox/programs.cmake)
weir_helper_program(weir-scanner)
weir_without_leak_check(weir-scanner)
