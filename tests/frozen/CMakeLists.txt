# Each numbered folder holds what one release promised to go on reading, and is never edited.

add_library(first_word MODULE 1/first_word.c)
target_include_directories(first_word PRIVATE 1)
set_target_properties(first_word PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY
                                                      ${PROJECT_BINARY_DIR}/frozen)

add_library(abi_layout OBJECT abi_layout.c)
target_link_libraries(abi_layout PRIVATE tagline::sdk)

tagline_add_tests(
  frozen
  SOURCES abi_test.cpp models_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json
  PLUGINS abi_layout first_word tagline_cli tagline_plugins)
