weir_test(rules_test SOURCES policy_test.cpp programs_test.cpp LIBRARIES weir_policy)
