find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

weir_guard_subcommand(serve
  SOURCES assertion.cpp channel.cpp config.cpp crew.cpp http.cpp json.cpp log.cpp main.cpp protocol.cpp resources.cpp
    signature.cpp slots.cpp stdio.cpp tools.cpp worker.cpp
  LIBRARIES weir_command weir_pattern weir_postgres weir_sqlite weir_template weir_url
    nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::microhttpd -pthread)
