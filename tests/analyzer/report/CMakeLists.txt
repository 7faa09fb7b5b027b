weir_test(report_test SOURCES audit_test.cpp formats_test.cpp LIBRARIES weir_report)
