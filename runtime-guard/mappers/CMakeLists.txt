weir_component(core DESCRIPTION "Untrusted values, typed slots and refusals" SOURCES slot.cpp untrusted.cpp)
target_compile_features(weir_core PUBLIC cxx_std_17)

weir_component(root DESCRIPTION "Files beneath one directory" SOURCES beneath.cpp root.cpp root_changes.cpp USES core)

weir_component(command DESCRIPTION "Programs with typed arguments and no shell"
  SOURCES command.cpp confinement.cpp processes.cpp shape.cpp supervisor.cpp USES root rules)
# The supervisor runs on a stack of its own, as a thread that no sanitizer or stack protector knows of.
set_source_files_properties(supervisor.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-fno-stack-protector;-O2")

weir_component(address DESCRIPTION "Allowed origins and classes of address" SOURCES address.cpp USES core)
weir_component(pattern DESCRIPTION "Values that match an RE2 pattern" SOURCES pattern.cpp USES core PKG_CONFIG re2)
weir_component(json DESCRIPTION "Untrusted values from nlohmann-json" USES core PKG_CONFIG nlohmann_json)
if(TARGET weir_pattern)
  # RE2's compiler flags would otherwise reach users, and clash with their precompiled headers.
  set_target_properties(PkgConfig::weir_re2 PROPERTIES INTERFACE_COMPILE_OPTIONS "")
endif()
