# The files that include Clang's headers share them precompiled.
add_library(weir_lowering STATIC
  builder.cpp compiler.cpp describer.cpp forwarded_construction.cpp lower_call.cpp lower_classless.cpp
  lower_expression.cpp
  lower_operator.cpp lower_statement.cpp lower_unit.cpp lower_untyped.cpp parse.cpp precompile.cpp stand_ins.cpp visibility.cpp
  call_site.cpp dependencies.cpp
  assumed_headers.cpp macro_guesses.cpp own_words.cpp stand_in_header.cpp windows_branches.cpp)
target_link_libraries(weir_lowering PUBLIC weir_project weir_ir PRIVATE ${WEIR_CLANG_LIBRARY})
target_precompile_headers(weir_lowering PRIVATE
  <clang/AST/StmtCXX.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h> <clang/Sema/Sema.h> <filesystem>)

add_library(weir_frontend STATIC frontend.cpp shared_headers.cpp workers.cpp)
target_link_libraries(weir_frontend PUBLIC weir_project weir_ir PRIVATE weir_lowering)

# Cached IR belongs to the code that lowered it, so that code's digest is part of every key.
file(GLOB lowering_sources CONFIGURE_DEPENDS *.cpp *.hpp *.inl ../ir/*.cpp ../ir/*.hpp
  ${PROJECT_SOURCE_DIR}/runtime-guard/include/weir/*)
add_custom_command(OUTPUT frontend_version.hpp
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${lowering_sources}" -DLLVM=${llvm_version}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake
  DEPENDS ${lowering_sources} version.cmake VERBATIM)
target_sources(weir_frontend PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/frontend_version.hpp)
target_include_directories(weir_frontend SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
weir_embed(weir_lowering warm_up warm_up.inl)
