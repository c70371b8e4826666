tagline_add_tests(local_classifier SOURCES local_classifier_test.cpp LIBRARIES tagline::learn)
