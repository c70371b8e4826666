# The mathematics is a library, so that tests can reach it.
add_library(tagline_candidate_chain STATIC candidate_chain.cpp)
target_include_directories(tagline_candidate_chain PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tagline_candidate_chain PUBLIC tagline::learn)

tagline_builtin_plugin(sparse-crf SOURCES candidates.cpp sparse_crf.cpp weights.cpp
                       LIBRARIES tagline_candidate_chain)
