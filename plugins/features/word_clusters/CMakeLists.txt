# The mathematics is a library, so that tests can reach it.
add_library(tagline_clustering STATIC bigrams.cpp exchange.cpp hierarchy.cpp)
target_include_directories(tagline_clustering PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

tagline_builtin_plugin(word-clusters SOURCES paths_file.cpp running_text.cpp word_clusters.cpp
                       LIBRARIES tagline_clustering tagline::text fmt::fmt)
