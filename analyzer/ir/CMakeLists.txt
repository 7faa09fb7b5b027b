add_library(weir_ir STATIC cache.cpp format.cpp listing.cpp names.cpp)
target_link_libraries(weir_ir PUBLIC weir_llvm)
