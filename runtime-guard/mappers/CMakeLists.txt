weir_component(core DESCRIPTION "Untrusted values, typed slots and refusals" SOURCES slot.cpp untrusted.cpp)
target_compile_features(weir_core PUBLIC cxx_std_17)
