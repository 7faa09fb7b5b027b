# One Debian package for each install component. dpkg-shlibdeps finds the libraries that each one needs.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Weir's maintainers" CACHE STRING "The Maintainer field of the Debian packages")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "keeps model-written text from shells, SQL, paths and interpreters")

# The names in each folder's packages.txt, less those that match, as a Depends field.
function(listed_packages variable unwanted)
  set(names "")
  foreach(folder IN LISTS ARGN)
    file(STRINGS ${PROJECT_SOURCE_DIR}/${folder}/packages.txt lines REGEX "^[a-z]")
    list(APPEND names ${lines})
  endforeach()
  list(FILTER names EXCLUDE REGEX "${unwanted}")
  list(JOIN names ", " names)
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()

set(CPACK_DEBIAN_ANALYZER_PACKAGE_NAME weir)
set(CPACK_DEBIAN_ANALYZER_DESCRIPTION "Weir's checker reads a whole C or C++ program, with no build, and reports each
path from the text of a model or a tool to a call that interprets it.")
# Clang's own headers and the standard libraries', without which next to nothing parses.
set(CPACK_DEBIAN_ANALYZER_PACKAGE_DEPENDS "libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev, libc6-dev")
listed_packages(headers "clang|llvm|cli11" analyzer)
set(CPACK_DEBIAN_ANALYZER_PACKAGE_RECOMMENDS "git, ${headers}")
set(CPACK_DEBIAN_ANALYZER_PACKAGE_SUGGESTS weir-guard)

set(CPACK_DEBIAN_GUARD_PACKAGE_NAME weir-guard)
set(CPACK_DEBIAN_GUARD_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_GUARD_DESCRIPTION "Weir's guard runs code in a one-use sandbox, scans what comes out, guards an
MCP server as it is, and serves typed tools.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libweir-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers and static libraries for Weir's typed mappers, sandbox, output scan and
enforcement, with files for CMake and pkg-config.")
listed_packages(libraries "^$" rules runtime-guard/mappers)
# A library speaks only to the helpers of its own version.
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "weir-guard (= ${PROJECT_VERSION}), pkgconf | pkg-config, ${libraries}")

set(CPACK_WEIR_CHANGELOG ${PROJECT_SOURCE_DIR}/CHANGELOG.md)
include(CPack)
