weir_test(mappers_test
  SOURCES address_test.cpp command_test.cpp root_test.cpp untrusted_test.cpp
  LIBRARIES Weir::address Weir::command Weir::json Weir::pattern)
