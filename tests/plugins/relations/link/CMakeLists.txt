tagline_add_tests(link SOURCES link_test.cpp LIBRARIES tagline::testing PLUGINS link)
