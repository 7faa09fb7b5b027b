weir_test(cases_test SOURCES cases_test.cpp LIBRARIES weir_pipeline)
target_compile_definitions(cases_test PRIVATE WEIR_CASES="${PROJECT_SOURCE_DIR}/tests/cases")
