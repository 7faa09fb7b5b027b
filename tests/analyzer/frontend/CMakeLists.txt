weir_test(frontend_test SOURCES frontend_test.cpp LIBRARIES weir_pipeline)
