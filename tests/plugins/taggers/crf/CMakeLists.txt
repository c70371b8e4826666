tagline_add_tests(crf SOURCES crf_test.cpp hidden_test.cpp induction_test.cpp kinship_test.cpp large_label_set_test.cpp scoring_test.cpp tagger_test.cpp LIBRARIES tagline::testing PLUGINS crf)
tagline_add_tests(gain SOURCES gain_test.cpp ${PROJECT_SOURCE_DIR}/plugins/taggers/crf/gain.cpp
                  LIBRARIES tagline::learn)
