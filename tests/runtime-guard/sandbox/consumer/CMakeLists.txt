cmake_minimum_required(VERSION 3.25)
project(Consumer CXX)
set(CMAKE_CXX_STANDARD 17)

if(WEIR_SOURCE)
  include(FetchContent)
  FetchContent_Declare(Weir SOURCE_DIR ${WEIR_SOURCE})
  FetchContent_MakeAvailable(Weir)
else()
  find_package(Weir REQUIRED COMPONENTS sandbox)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Weir::sandbox)
