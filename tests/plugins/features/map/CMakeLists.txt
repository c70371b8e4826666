tagline_add_tests(map SOURCES map_test.cpp LIBRARIES tagline::testing PLUGINS map)
