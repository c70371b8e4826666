tagline_add_tests(sparse_crf SOURCES sparse_crf_test.cpp LIBRARIES tagline::testing
                  PLUGINS sparse-crf)
