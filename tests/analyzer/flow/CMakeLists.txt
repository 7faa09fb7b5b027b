weir_test(cases_test SOURCES cases_test.cpp LIBRARIES weir_pipeline)
target_compile_definitions(cases_test PRIVATE WEIR_CASES="${PROJECT_SOURCE_DIR}/tests/cases")

weir_test(flow_test SOURCES cost_test.cpp details_test.cpp guard_test.cpp LIBRARIES weir_pipeline)
target_compile_definitions(flow_test PRIVATE WEIR_SOURCE="${PROJECT_SOURCE_DIR}")
