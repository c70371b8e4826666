add_library(tagline_test_support STATIC files.cpp shell.cpp)
target_include_directories(tagline_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(tagline_test_support PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}"
                           SOURCE_DIR="${PROJECT_SOURCE_DIR}" PLUGIN_DIR="${TAGLINE_PLUGIN_DIR}")
