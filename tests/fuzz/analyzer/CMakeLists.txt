add_library(fuzz_scratch STATIC ${PROJECT_SOURCE_DIR}/tests/support/scratch_dir.cpp)
target_include_directories(fuzz_scratch PRIVATE ${PROJECT_SOURCE_DIR})

weir_fuzz(baseline weir_findings fuzz_scratch)
weir_fuzz(build_files weir_project fuzz_scratch)
weir_fuzz(effects weir_policy)
weir_fuzz(ir_reader weir_ir)
weir_fuzz(lsp_text weir_lsp weir_fix weir_report)
weir_fuzz(waiver_comment weir_findings)
