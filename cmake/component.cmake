# The guard is a set of components, so that a user links, builds and installs dependencies for only what they use.
find_package(PkgConfig QUIET)

# What is installed must not hold the build folder, which the components name to their users. Weir's own programs find
# their helpers from their own place instead, so a multi-config generator may not move them.
if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-UWEIR_HELPER_DIR)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}>)
endif()

# weir_component(NAME DESCRIPTION text [SOURCES file...] [USES component...] [PKG_CONFIG module...] [LIBRARIES name...])
#
# Makes the target weir_NAME, its alias Weir::NAME, its part of find_package(Weir), and weir-NAME.pc. Without SOURCES it
# is header-only. LIBRARIES is for those that ship no pkg-config module. Sources include private headers by their path
# from the project's root.
#
# In a project that fetches Weir, a component that lacks a dependency is left out: test `if(TARGET weir_NAME)` before
# adding to it.
function(weir_component name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION" "SOURCES;USES;PKG_CONFIG;LIBRARIES")
  set(missing "")
  set(links "")
  foreach(component IN LISTS arg_USES)
    if(NOT TARGET weir_${component})
      list(APPEND missing Weir::${component})
    endif()
    list(APPEND links weir_${component})
  endforeach()
  foreach(module IN LISTS arg_PKG_CONFIG)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(weir_${module} QUIET IMPORTED_TARGET GLOBAL ${module})
    endif()
    if(NOT TARGET PkgConfig::weir_${module})
      list(APPEND missing "the pkg-config module ${module}")
    endif()
    list(APPEND links PkgConfig::weir_${module})
  endforeach()
  foreach(library IN LISTS arg_LIBRARIES)
    find_library(weir_${library}_LIBRARY ${library})
    if(NOT weir_${library}_LIBRARY)
      list(APPEND missing lib${library})
    endif()
    list(APPEND links $<BUILD_INTERFACE:${weir_${library}_LIBRARY}> $<INSTALL_INTERFACE:${library}>)
  endforeach()
  if(missing)
    list(JOIN missing ", " missing)
    if(PROJECT_IS_TOP_LEVEL)
      message(FATAL_ERROR "Weir::${name} needs ${missing}. Each packages.txt lists Debian's packages.")
    endif()
    message(STATUS "Weir::${name} is left out: it needs ${missing}")
    return()
  endif()

  if(arg_SOURCES)
    set(scope PUBLIC)
    add_library(weir_${name} STATIC ${arg_SOURCES})
    target_include_directories(weir_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  else()
    set(scope INTERFACE)
    add_library(weir_${name} INTERFACE)
  endif()
  target_include_directories(weir_${name} ${scope}
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime-guard/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(weir_${name} ${scope} ${links})
  weir_publish(${name} DESCRIPTION "${arg_DESCRIPTION}"
    USES ${arg_USES} PKG_CONFIG ${arg_PKG_CONFIG} LIBRARIES ${arg_LIBRARIES})
endfunction()

# weir_publish(NAME ...) does the naming and installing for a target weir_NAME that already exists.
function(weir_publish name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "DESCRIPTION" "USES;PKG_CONFIG;LIBRARIES")
  add_library(Weir::${name} ALIAS weir_${name})
  set_target_properties(weir_${name} PROPERTIES EXPORT_NAME ${name})
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(weir_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    return()
  endif()

  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Weir)
  set(generated ${PROJECT_BINARY_DIR}/package)
  install(TARGETS weir_${name} EXPORT weir-${name}-targets COMPONENT development)
  install(EXPORT weir-${name}-targets NAMESPACE Weir:: DESTINATION ${package_dir} COMPONENT development)
  file(CONFIGURE OUTPUT ${generated}/weir-${name}-needs.cmake
    CONTENT "set(uses @arg_USES@)\nset(modules @arg_PKG_CONFIG@)\n" @ONLY)
  install(FILES ${generated}/weir-${name}-needs.cmake DESTINATION ${package_dir} COMPONENT development)

  list(TRANSFORM arg_USES PREPEND weir-)
  list(TRANSFORM arg_LIBRARIES PREPEND -l)
  get_target_property(type weir_${name} TYPE)
  if(NOT type STREQUAL INTERFACE_LIBRARY)
    # A C compiler does not link the C++ runtime by itself.
    set(arg_LIBRARIES -lweir_${name} ${arg_LIBRARIES} -lstdc++ -lm -pthread)
  endif()
  string(JOIN " " requires ${arg_USES} ${arg_PKG_CONFIG})
  string(JOIN " " libraries ${arg_LIBRARIES})
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/component.pc.in ${generated}/weir-${name}.pc @ONLY)
  install(FILES ${generated}/weir-${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
endfunction()
