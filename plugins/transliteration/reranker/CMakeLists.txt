# The mathematics is a library, so that tests can reach it.
add_library(tagline_reranking STATIC line_speller.cpp mixture.cpp ngram_model.cpp)
target_include_directories(tagline_reranking PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tagline_reranking PUBLIC tagline::learn)

tagline_builtin_plugin(reranker SOURCES reranker.cpp
                       LIBRARIES tagline_reranking fmt::fmt)
