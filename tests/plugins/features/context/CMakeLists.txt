tagline_add_tests(context SOURCES context_test.cpp LIBRARIES tagline::testing PLUGINS context)
