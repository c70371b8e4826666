add_library(tagline_sdk INTERFACE)
add_library(tagline::sdk ALIAS tagline_sdk)
target_include_directories(tagline_sdk
                           INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(tagline_sdk INTERFACE cxx_std_20)

include(cmake/tagline_add_plugin.cmake)
tagline_add_subdirectories()
