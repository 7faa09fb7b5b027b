foreach(program weir weir-guard)
  if(TARGET ${program})
    add_test(NAME manual_of_${program}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual-test $<TARGET_FILE:${program}> ${PROJECT_BINARY_DIR}/packaging/manual)
  endif()
endforeach()

if(WEIR_ANALYZER AND WEIR_GUARD AND EXISTS /etc/debian_version)
  add_test(NAME debian_packages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/debian-test ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(debian_packages PROPERTIES TIMEOUT 600)
endif()
