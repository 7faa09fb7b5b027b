find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

add_library(weir_service STATIC assertion.cpp channel.cpp config.cpp crew.cpp http.cpp log.cpp protocol.cpp resources.cpp
  signature.cpp slots.cpp stdio.cpp tools.cpp worker.cpp)
target_link_libraries(weir_service PUBLIC weir_cli_options weir_command weir_messages weir_pattern weir_postgres
  weir_sqlite weir_template weir_url OpenSSL::Crypto PkgConfig::microhttpd -pthread)
weir_guard_subcommand(serve SOURCES main.cpp LIBRARIES weir_service)
