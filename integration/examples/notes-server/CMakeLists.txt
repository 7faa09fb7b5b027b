cmake_minimum_required(VERSION 3.25)
project(NotesServer CXX)

if(NOT TARGET Weir::command)
  find_package(Weir REQUIRED COMPONENTS command json sqlite template)
endif()
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
set(CMAKE_CXX_STANDARD 17)

add_executable(notes-unsafe unsafe/server.cpp)
target_link_libraries(notes-unsafe PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3)

add_executable(notes-guarded guarded/server.cpp)
target_link_libraries(notes-guarded PRIVATE Weir::command Weir::json Weir::sqlite Weir::template)
