tagline_add_tests(chunks SOURCES chunks_test.cpp LIBRARIES tagline::testing PLUGINS chunks)
