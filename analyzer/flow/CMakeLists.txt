add_library(weir_flow STATIC
  allocators.cpp calls.cpp catalog.cpp commands.cpp field_graph.cpp fields.cpp flow.cpp formats.cpp frame.cpp
  instructions.cpp interpreter.cpp library_calls.cpp memory.cpp messages.cpp model_containers.cpp model_run.cpp
  needed_stores.cpp path.cpp program.cpp proofs.cpp registrations.cpp scripts.cpp shared_memory.cpp shared_state.cpp
  solver.cpp source_pools.cpp substitution.cpp summarise.cpp summary.cpp text.cpp tool_names.cpp trace.cpp
  unknown_call.cpp value.cpp wiring.cpp wiring_guesses.cpp wiring_sources.cpp words.cpp)
target_link_libraries(weir_flow PUBLIC weir_ir weir_policy)
target_precompile_headers(weir_flow PRIVATE
  <llvm/ADT/DenseSet.h> <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
  <algorithm> <deque> <filesystem> <map> <set>)
