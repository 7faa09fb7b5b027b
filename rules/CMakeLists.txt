# A project that fetches Weir needs yaml-cpp only for the components that read rules.
if(PROJECT_IS_TOP_LEVEL OR WEIR_ANALYZER)
  find_package(yaml-cpp REQUIRED)
else()
  find_package(yaml-cpp QUIET)
  if(NOT yaml-cpp_FOUND)
    return()
  endif()
endif()

add_library(weir_rules STATIC programs.cpp rule.cpp yaml_reader.cpp)
target_include_directories(weir_rules PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(weir_rules PRIVATE yaml-cpp)
weir_embed(weir_rules programs packs/programs.yaml)

# The checker's packs and their reader, apart from the program table so that the guard's users need not link them.
file(GLOB packs CONFIGURE_DEPENDS packs/*.yaml)
list(FILTER packs EXCLUDE REGEX "/programs\\.yaml$")
add_library(weir_policy STATIC EXCLUDE_FROM_ALL builtin_packs.cpp effect.cpp policy.cpp)
target_link_libraries(weir_policy PUBLIC weir_rules)
weir_embed(weir_policy packs ${packs})
