# find_package(tagline) gives tagline_add_plugin() and these targets:
#   tagline::sdk      the headers that a plugin includes
#   tagline::labels   span schemes
#   tagline::text     Unicode helpers; needs ICU and xxHash
#   tagline::learn    the learning library; needs fmt, Highway and liblbfgs
#   tagline::rewrite  learnt edits of words; needs what tagline::learn and tagline::text do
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

# Leaves word for tagline_add_plugin() if a target behind tagline::NAME was not found.
function(tagline_library_needs name packages)
  foreach(target ${ARGN})
    if(NOT TARGET ${target})
      set_property(GLOBAL APPEND PROPERTY TAGLINE_MISSING_tagline::${name} ${packages})
    endif()
  endforeach()
endfunction()
tagline_library_needs(learn libfmt-dev fmt::fmt)
tagline_library_needs(learn libhwy-dev hwy::hwy)
tagline_library_needs(learn liblbfgs-dev lbfgs::lbfgs)
tagline_library_needs(text libicu-dev ICU::uc)
tagline_library_needs(text "pkg-config libxxhash-dev" PkgConfig::xxhash)
tagline_library_needs(rewrite "libfmt-dev libhwy-dev liblbfgs-dev libicu-dev pkg-config libxxhash-dev"
                      fmt::fmt hwy::hwy lbfgs::lbfgs ICU::uc PkgConfig::xxhash)

include("${CMAKE_CURRENT_LIST_DIR}/tagline-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tagline_sdk_from_source.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/tagline_add_plugin.cmake")
