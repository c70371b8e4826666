add_library(tagline_text STATIC graphemes.cpp normal_form.cpp unicode.cpp word_index.cpp)
add_library(tagline::text ALIAS tagline_text)
target_include_directories(tagline_text
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(tagline_text PUBLIC tagline::sdk PRIVATE ICU::uc PkgConfig::xxhash)
