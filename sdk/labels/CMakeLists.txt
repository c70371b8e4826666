add_library(tagline_labels STATIC match_layers.cpp schemes.cpp spans.cpp spellings.cpp tag_set.cpp)
add_library(tagline::labels ALIAS tagline_labels)
target_include_directories(tagline_labels
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tagline_labels PUBLIC tagline::sdk)
