tagline_add_tests(second_order SOURCES second_order_test.cpp LIBRARIES tagline::learn)
