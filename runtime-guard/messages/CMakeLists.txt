find_package(nlohmann_json REQUIRED)

add_library(weir_messages STATIC json.cpp quote.cpp)
target_include_directories(weir_messages PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(weir_messages PUBLIC weir_core nlohmann_json::nlohmann_json)
