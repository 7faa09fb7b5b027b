weir_test(report_test SOURCES formats_test.cpp LIBRARIES weir_report)
