# Which files are a library's, and where the system keeps headers that need a flag.
# A marker is text that only the library's own file holds, in its first 64 KiB. `with` names its other files.
version: 1
libraries:
  - folders: [third_party, third-party, thirdparty, 3rdparty, 3rd-party, 3rd_party, vendor, vendored, external, extern,
              externals, deps, _deps, subprojects, node_modules, vcpkg_installed, managed_components]

  # Data formats
  - {files: ["*json*.h*"], marker: "#define NLOHMANN_JSON_VERSION_MAJOR"}
  - files: [nlohmann/json.hpp]
    marker: Niels Lohmann
    with: [detail, adl_serializer.hpp, byte_container_with_subtype.hpp, json_fwd.hpp, ordered_map.hpp]
  - {files: ["cJSON*.[ch]", "cjson*.[ch]"], marker: Dave Gamble}
  - {files: [rapidjson/rapidjson.h], marker: "#define RAPIDJSON_MAJOR_VERSION", with: ["**/*.h"]}
  - {files: ["json/*.h", "json_{reader,value,writer}.cpp", json_tool.h, jsoncpp.cpp], marker: Baptiste Lepilleur}
  - {files: [simdjson.h], marker: "#define SIMDJSON_VERSION", with: [simdjson.cpp]}
  - {files: ["yyjson.[ch]"], marker: ibireme}
  - {files: ["tinyxml2.{h,cpp}"], marker: Original code by Lee Thomason}
  - {files: [yaml-cpp/yaml.h], marker: "#define YAML_H_62B23520", with: ["**/*.h"]}
  - {files: ["md4c*.[ch]"], marker: Martin Mit}

  # Text and terminals
  - files: [fmt/format.h]
    marker: Victor Zverovich
    with: ["{args,base,chrono,color,compile,core,format-inl,os,ostream,printf,ranges,std,xchar}.h"]
  - {files: [spdlog/spdlog.h], marker: Gabi Melman, with: ["**/*.h"]}
  - {files: [CLI11.hpp, "CLI/*.hpp"], marker: University of Cincinnati}
  - {files: ["linenoise.{c,h,cpp,hpp}"], marker: uerrilla line editing library}
  - {files: [inja.hpp], marker: Lars Berscheid}
  - {files: [mustache.hpp], marker: Kevin Wojniak}

  # Networks
  - {files: [httplib.h], marker: Yuji Hirose, with: [httplib.cc, httplib.cpp]}
  - {files: [mongoose.h], marker: "#define MG_VERSION", with: [mongoose.c]}
  - {files: [crow_all.h], marker: ipkn}
  - {files: [asio.hpp], marker: Christopher M. Kohlhoff, with: [asio]}
  - {files: ["curl/*.h"], marker: Daniel Stenberg}
  - {files: [ollama.hpp], marker: Niels Lohmann}  # The single header, which holds its dependencies.

  # Engines
  - {files: [sqlite3.c, sqlite3.h, sqlite3ext.h], marker: The author disclaims copyright}
  - {files: [sqlite-vec.h], marker: "#define SQLITE_VEC_VERSION", with: [sqlite-vec.c]}
  - files: [lua.h]
    marker: "Lua.org, PUC-Rio"
    with: [lua.hpp, luaconf.h, lualib.h, luac.c,
           "l{api,auxlib,code,ctype,debug,do,dump,func,gc,init,jumptab,lex,limits,mem,object,opcodes,opnames}.[ch]",
           "l{parser,prefix,state,string,table,tm,undump,vm,zio}.[ch]",
           "l{base,coro,db,io,math,oad,os,str,tab,utf8}lib.c"]
  - files: [quickjs.h]
    marker: QuickJS Javascript Engine
    with: [quickjs.c, "quickjs-{atom,opcode}.h", "{quickjs-libc,libregexp,libunicode,libbf}.[ch]"]
  - {files: [ggml/include/ggml.h], marker: "#define GGML_FILE_MAGIC", with: ["ggml*", gguf.h]}
  - files: ["ggml/src/ggml.c"]
    marker: ggml_new_tensor
    with: ["ggml*", gguf.cpp]
  - files: [ggml.h]
    marker: "#define GGML_FILE_MAGIC"
    with: [ggml.c, "ggml-{alloc,backend,common,cpu,impl,quants}.{c,cpp,h}"]

  # General
  - {files: [boost/version.hpp], marker: "#define BOOST_VERSION", with: ["**/*.[hi]pp", "**/*.h"]}
  - {files: ["stb_*.h"], marker: Sean Barrett}
  - files: [imgui.h]
    marker: "#define IMGUI_VERSION"
    with: [imgui.cpp, imconfig.h, imgui_internal.h, "imgui_{demo,draw,tables,widgets}.cpp", "imstb_*.h",
           "backends/imgui_impl_*"]
  - {files: [toml.hpp, toml.h], marker: "#define TOML_LIB_MAJOR"}
  - {files: [hnswlib.h], marker: "namespace hnswlib", with: [hnswalg.h, bruteforce.h, "space_*.h", visited_list_pool.h]}
  - {files: ["*concurrentqueue.h"], marker: Cameron Desrochers}

  # Test frameworks
  - {files: [catch.hpp], marker: Two Blue Cubes}
  - {files: ["catch_amalgamated.[ch]pp"], marker: Catch2 Authors}
  - {files: [doctest.h], marker: Viktor Kirilov}
  - {files: [gtest/gtest.h, gmock/gmock.h], marker: Google Inc, with: ["gtest*.h", "gmock*.h", internal]}

header_folders: [qt6, qt6/*, qt5, qt5/*, python3*, lua5*, luajit-2*, postgresql, jsoncpp, cjson, glib-2.0, gio-unix-2.0,
                 dbus-1.0, libxml2, mariadb, mysql, node, eigen3, opencv4, SDL2, freetype2]
