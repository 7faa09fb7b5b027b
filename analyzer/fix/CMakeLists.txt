add_library(weir_call_site STATIC call_site.cpp)
target_link_libraries(weir_call_site PUBLIC weir_project PRIVATE weir_lowering ${WEIR_CLANG_LIBRARY})
target_precompile_headers(weir_call_site REUSE_FROM weir_lowering)

add_library(weir_fix STATIC edit.cpp fix.cpp rewrite.cpp waiver_comment.cpp)
target_link_libraries(weir_fix PUBLIC weir_pipeline PRIVATE weir_call_site)
target_precompile_headers(weir_fix REUSE_FROM weir_findings)
file(GLOB helpers CONFIGURE_DEPENDS helpers/*.inl)
weir_embed(weir_fix helpers ${helpers})
