weir_test(project_test SOURCES flags_test.cpp units_test.cpp LIBRARIES weir_project)
