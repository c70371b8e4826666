tagline_add_tests(base SOURCES workers_test.cpp LIBRARIES tagline_base)
