add_library(weir_report STATIC explain.cpp github.cpp gitlab.cpp json.cpp sarif.cpp text.cpp wording.cpp)
target_link_libraries(weir_report PUBLIC weir_findings)
target_precompile_headers(weir_report REUSE_FROM weir_findings)
weir_embed(weir_report programs ${PROJECT_SOURCE_DIR}/rules/packs/programs.yaml)
