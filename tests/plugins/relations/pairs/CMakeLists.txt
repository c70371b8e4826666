tagline_add_tests(pairs SOURCES pairs_test.cpp LIBRARIES tagline::testing PLUGINS pairs)
