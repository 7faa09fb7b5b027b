weir_test(rules_test SOURCES programs_test.cpp LIBRARIES weir_rules)
