add_library(weir_lsp STATIC answers.cpp board.cpp channel.cpp params.cpp server.cpp watching.cpp)
target_link_libraries(weir_lsp PUBLIC weir_pipeline PRIVATE weir_fix weir_report)
target_precompile_headers(weir_lsp REUSE_FROM weir_findings)
