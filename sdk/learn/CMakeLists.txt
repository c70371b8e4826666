# Bottom up: a folder includes only those before it. Their public headers are under include/.
file(GLOB sources CONFIGURE_DEPENDS math/*.cpp features/*.cpp weights/*.cpp lattice/*.cpp
     optimise/*.cpp tagger/*.cpp)
add_library(tagline_learn STATIC ${sources})
add_library(tagline::learn ALIAS tagline_learn)
target_include_directories(
  tagline_learn
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${xxhash_INCLUDE_DIRS})
target_link_libraries(
  tagline_learn
  PUBLIC tagline::labels
  PRIVATE fmt::fmt hwy::hwy lbfgs::lbfgs)
# Lets a square root be one instruction, with no call to set errno.
target_compile_options(tagline_learn PRIVATE -fno-math-errno)
