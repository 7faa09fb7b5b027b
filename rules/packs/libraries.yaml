# Which files are a library's, and where the system keeps headers that need a flag.
version: 1
libraries:
  - folders: [third_party, third-party, thirdparty, 3rdparty, 3rd-party, 3rd_party, vendor, vendored, external, extern,
              externals, deps, _deps, subprojects, node_modules, vcpkg_installed, managed_components]
  - {files: ["*json*.h*"], marker: "#define NLOHMANN_JSON_VERSION_MAJOR"}
  - {files: [httplib.h, httplib.cc, httplib.cpp], marker: Yuji Hirose}
  - {files: ["cJSON*.[ch]"], marker: Dave Gamble}
header_folders: [qt6, qt6/*, qt5, qt5/*, python3*, lua5*, postgresql, jsoncpp, cjson, glib-2.0, mariadb, mysql, node]
