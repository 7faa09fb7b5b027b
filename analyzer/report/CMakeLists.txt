add_library(weir_report STATIC
  explain.cpp github.cpp gitlab.cpp json.cpp markdown.cpp sarif.cpp text.cpp wording.cpp
  audit/audit.cpp audit/controls.cpp audit/doctor.cpp audit/guard_log.cpp
  audit/page.cpp audit/picture.cpp audit/questions.cpp)
target_link_libraries(weir_report PUBLIC weir_findings)
target_precompile_headers(weir_report REUSE_FROM weir_findings)
weir_embed(weir_report programs ${PROJECT_SOURCE_DIR}/rules/packs/programs.yaml)
weir_embed(weir_report page audit/page.html audit/page.css)
file(GLOB examples CONFIGURE_DEPENDS examples/*.cpp)
weir_embed(weir_report examples ${examples})
