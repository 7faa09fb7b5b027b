weir_test(findings_test SOURCES outcome_test.cpp waivers_test.cpp LIBRARIES weir_findings)
weir_test(sandboxed_runs_test SOURCES sandboxed_runs_test.cpp LIBRARIES weir_pipeline)
target_compile_definitions(sandboxed_runs_test PRIVATE WEIR_SOURCE="${PROJECT_SOURCE_DIR}")
