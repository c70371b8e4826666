tagline_add_tests(sparse_crf SOURCES sparse_crf_test.cpp
                  LIBRARIES tagline::testing tagline_candidate_chain PLUGINS sparse-crf)
