# The mathematics is a library, so that tests can reach it.
add_library(tagline_alignment STATIC alignment.cpp)
target_include_directories(tagline_alignment PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tagline_alignment PUBLIC tagline::learn)

tagline_builtin_plugin(aligner SOURCES aligner.cpp
                       LIBRARIES tagline_alignment fmt::fmt tagline::text)
