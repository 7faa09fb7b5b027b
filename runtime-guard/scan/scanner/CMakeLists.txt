# The parsers are linked into this program alone, never into the library.
pkg_check_modules(weir_parsers IMPORTED_TARGET GLOBAL expat gumbo libarchive libqpdf md4c-html nlohmann_json)
if(NOT weir_parsers_FOUND)
  if(PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "weir-scanner needs the libraries in runtime-guard/scan/packages.txt")
  endif()
  message(STATUS "weir-scanner is left out, so no file can be exported from a sandbox")
  return()
endif()

add_executable(weir-scanner
  archive.cpp auto_run.cpp delimited.cpp elements.cpp formula.cpp html.cpp inspect.cpp item.cpp json.cpp main.cpp
  markdown.cpp office.cpp pdf.cpp pickle.cpp signatures.cpp xml.cpp zip_layout.cpp)
target_link_libraries(weir-scanner PRIVATE weir_root weir_scan PkgConfig::weir_parsers)
target_compile_definitions(weir-scanner PRIVATE _GLIBCXX_ASSERTIONS POINTERHOLDER_TRANSITION=4)
target_compile_options(weir-scanner PRIVATE -fstack-protector-strong)
include(../../sandbox/programs.cmake)
weir_helper_program(weir-scanner)
