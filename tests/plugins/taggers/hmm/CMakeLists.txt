tagline_add_tests(hmm SOURCES exhaustive_test.cpp hmm_test.cpp LIBRARIES tagline::testing PLUGINS hmm)
