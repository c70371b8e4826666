add_library(tagline_testing SHARED layer_text.cpp stage_tester.cpp)
add_library(tagline::testing ALIAS tagline_testing)
target_include_directories(tagline_testing
                           PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(tagline_testing PUBLIC cxx_std_20)
target_link_libraries(tagline_testing PRIVATE tagline_host)
set_target_properties(tagline_testing PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
