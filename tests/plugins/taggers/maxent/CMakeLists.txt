tagline_add_tests(memm SOURCES memm_test.cpp LIBRARIES tagline::testing PLUGINS memm cyclic crf)
tagline_add_tests(local_classifier SOURCES local_classifier_test.cpp LIBRARIES tagline_maxent)
