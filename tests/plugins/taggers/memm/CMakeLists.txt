# The cyclic network differs only in its window, so it is tested here too.
tagline_add_tests(memm SOURCES memm_test.cpp LIBRARIES tagline::testing PLUGINS memm cyclic crf)
