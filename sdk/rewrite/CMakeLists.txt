add_library(tagline_rewrite STATIC edit.cpp rewriter.cpp rewriter_training.cpp)
add_library(tagline::rewrite ALIAS tagline_rewrite)
target_include_directories(tagline_rewrite
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tagline_rewrite PUBLIC tagline::learn tagline::text)
