if(NOT TARGET weir_policy)
  return()
endif()

# The hooks are compiled once, for the preloaded library and for programs that link the enforcement. dlopen's hook needs
# its tail call, and none may turn into a call of another.
add_library(weir_hooks OBJECT interposer/asking.cpp interposer/files.cpp interposer/formats.cpp interposer/libraries.cpp
  interposer/link.cpp interposer/processes.cpp)
target_include_directories(weir_hooks PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(weir_hooks PRIVATE -O2 -fno-exceptions -fno-rtti -fno-sanitize=all -U_FORTIFY_SOURCE
  -U_GLIBCXX_ASSERTIONS -fvisibility=hidden)

add_library(weir-interposer MODULE $<TARGET_OBJECTS:weir_hooks>)
target_link_options(weir-interposer PRIVATE -static-libstdc++ -nostartfiles LINKER:--as-needed,--gc-sections,--exclude-libs,ALL
  LINKER:-z,noseparate-code,-z,norelro,-Bsymbolic-functions)
set_target_properties(weir-interposer PROPERTIES LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY $<1:${WEIR_HELPERS_BUILT}>)
weir_helper_program(weir-interposer)

weir_component(session DESCRIPTION "The decisions behind Weir::enforce" USES json policy root sandbox url LIBRARIES pg_query
  SOURCES confinement.cpp reception.cpp session.cpp settings.cpp judge/commands.cpp judge/hosts.cpp judge/judge.cpp judge/memory.cpp judge/places.cpp
  judge/scripts.cpp judge/shell_syntax.cpp judge/sql_syntax.cpp judge/statements.cpp judge/trial.cpp
  ../sandbox/helper/base.cpp ../sandbox/helper/landlock.cpp)
if(NOT TARGET weir_session)
  return()
endif()
add_dependencies(weir_session weir-interposer)

# An archive's member is linked only if something needs it, and a library's calls do not count. So all are one object.
set(all_hooks ${CMAKE_CURRENT_BINARY_DIR}/hooks.o)
add_custom_command(OUTPUT ${all_hooks} DEPENDS weir_hooks $<TARGET_OBJECTS:weir_hooks> COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_LINKER} -r -o ${all_hooks} $<TARGET_OBJECTS:weir_hooks>)
weir_component(enforce DESCRIPTION "Stops marked text at the sinks" SOURCES linked.cpp ${all_hooks} USES session)

add_library(weir_recorded STATIC recorded.cpp)
target_link_libraries(weir_recorded PUBLIC weir_session)
