tagline_add_tests(tag_dictionary SOURCES tag_dictionary_test.cpp LIBRARIES tagline::testing
                  PLUGINS tag-dictionary tagline_cli tagline_plugins)
