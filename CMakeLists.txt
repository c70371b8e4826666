cmake_minimum_required(VERSION 3.22)
project(
  tagline
  VERSION 0.1.0
  DESCRIPTION "Fast sequence-labelling pipelines from plugins"
  LANGUAGES C CXX)

option(TAGLINE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TAGLINE_BUILD_PYTHON "Build the Python module, as pip does" OFF)
option(TAGLINE_PORTABLE "Build for a wheel that runs anywhere, as scripts/build-wheel does" OFF)
option(TAGLINE_INSTALL "Add the rules that install and package tagline" ${PROJECT_IS_TOP_LEVEL})
option(TAGLINE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(TAGLINE_SANITIZERS "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/public_targets.cmake)
if(TAGLINE_PORTABLE)
  include(cmake/portable.cmake)
endif()

add_subdirectory(sdk)
add_subdirectory(core)
add_subdirectory(plugins)
if(TAGLINE_BUILD_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/package_config.cmake)
if(TAGLINE_INSTALL)
  include(cmake/install.cmake)
endif()

if(TAGLINE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
