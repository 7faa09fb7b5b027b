add_subdirectory(findings)
add_subdirectory(report)
add_subdirectory(cli)
add_subdirectory(project)
