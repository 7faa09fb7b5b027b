include(${PROJECT_SOURCE_DIR}/cmake/component.cmake)

# A project that fetches Weir builds only what it links.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

if(TARGET weir_rules)
  weir_publish(rules DESCRIPTION "Weir's built-in rules" PKG_CONFIG yaml-cpp)
  weir_publish(policy DESCRIPTION "The reader of weir.yaml" USES rules)
endif()

add_subdirectory(mappers)
add_subdirectory(scan)
add_subdirectory(sandbox)
add_subdirectory(enforce)
if(TARGET weir-scanner AND TARGET weir_sandbox)
  add_dependencies(weir_sandbox weir-scanner)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(messages)
  add_subdirectory(cli)
  add_subdirectory(serve)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/WeirConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES ${PROJECT_SOURCE_DIR}/cmake/WeirConfig.cmake ${PROJECT_BINARY_DIR}/package/WeirConfigVersion.cmake
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Weir COMPONENT development)
  install(DIRECTORY include/weir TYPE INCLUDE COMPONENT development)
endif()
