add_subdirectory(mappers)
add_subdirectory(sandbox)
add_subdirectory(scan)
add_subdirectory(cli)
