tagline_add_tests(model SOURCES model_test.cpp LIBRARIES tagline_api PLUGINS tagline_plugins
                                                                              tagline_fixtures)
# The host looks for plugins beside the folder that its code is in.
set_target_properties(model_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
