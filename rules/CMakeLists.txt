find_package(yaml-cpp REQUIRED)

add_library(weir_rules STATIC programs.cpp rule.cpp yaml_reader.cpp)
target_include_directories(weir_rules PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(weir_rules PRIVATE yaml-cpp)
weir_embed(weir_rules programs packs/programs.yaml)
