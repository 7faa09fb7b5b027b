# A project that fetches Weir needs yaml-cpp only for the components that read rules.
if(PROJECT_IS_TOP_LEVEL OR WEIR_ANALYZER)
  find_package(yaml-cpp REQUIRED)
else()
  find_package(yaml-cpp QUIET)
  if(NOT yaml-cpp_FOUND)
    return()
  endif()
endif()

add_library(weir_rules STATIC programs.cpp rule.cpp yaml_reader.cpp yaml_tree.cpp)
target_include_directories(weir_rules PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(weir_rules PRIVATE yaml-cpp)
weir_embed(weir_rules programs packs/programs.yaml)

# The checker's packs and their reader, apart from the program table so that the guard's users need not link them.
file(GLOB packs CONFIGURE_DEPENDS packs/*.yaml)
list(FILTER packs EXCLUDE REGEX "/programs\\.yaml$")
add_library(weir_policy STATIC EXCLUDE_FROM_ALL builtin_packs.cpp effect.cpp policy.cpp)
target_link_libraries(weir_policy PUBLIC weir_rules)
weir_embed(weir_policy packs ${packs})

# Parsing the packs takes longer than checking a small program, so the build does it, where it can run what it builds.
if(NOT CMAKE_CROSSCOMPILING)
  add_executable(weir_flatten_packs EXCLUDE_FROM_ALL flatten_packs.cpp)
  target_link_libraries(weir_flatten_packs PRIVATE weir_rules)
  set_target_properties(weir_flatten_packs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  set(flat_packs ${CMAKE_CURRENT_BINARY_DIR}/embedded/flat_packs.inc)
  add_custom_command(OUTPUT ${flat_packs} COMMAND weir_flatten_packs ${flat_packs} ${packs}
    DEPENDS weir_flatten_packs ${packs} VERBATIM)
  target_sources(weir_policy PRIVATE ${flat_packs})
endif()
