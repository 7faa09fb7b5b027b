weir_test(scan_test
  SOURCES archive_test.cpp documents_test.cpp export_test.cpp markup_test.cpp programs_test.cpp samples.cpp text_test.cpp
  LIBRARIES weir_scan PkgConfig::weir_parsers)
target_compile_definitions(scan_test PRIVATE WEIR_SCANNER="$<TARGET_FILE:weir-scanner>")
add_dependencies(scan_test weir-scanner)

add_test(NAME scan_command_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:weir-guard>)
