tagline_add_tests(crf SOURCES crf_test.cpp induction_test.cpp kinship_test.cpp scoring_test.cpp tagger_test.cpp LIBRARIES tagline::testing PLUGINS crf)
