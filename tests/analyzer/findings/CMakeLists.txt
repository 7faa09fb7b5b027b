weir_test(findings_test SOURCES outcome_test.cpp waivers_test.cpp LIBRARIES weir_findings)
