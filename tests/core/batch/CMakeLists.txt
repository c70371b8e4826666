tagline_add_tests(batch SOURCES gather_test.cpp LIBRARIES tagline_batch)
