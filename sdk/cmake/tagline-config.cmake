# find_package(tagline) gives tagline_add_plugin() and these targets:
#   tagline::sdk      the headers that a plugin includes
#   tagline::labels   span schemes
#   tagline::text     Unicode helpers; needs ICU and xxHash
#   tagline::learn    the learning library; needs fmt, Highway and liblbfgs
#   tagline::testing  runs one stage on a few sentences
#   tagline::runner   opens and runs models
#   tagline::cli      the program

# None is required here, so that a project needs only those behind the targets that it links.
find_package(fmt QUIET)
find_package(hwy QUIET)
find_package(ICU QUIET COMPONENTS uc)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
find_package(lbfgs QUIET)
list(POP_BACK CMAKE_MODULE_PATH)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(xxhash QUIET IMPORTED_TARGET libxxhash)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/tagline-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tagline_add_plugin.cmake")
