tagline_add_tests(labels SOURCES schemes_test.cpp spans_test.cpp tag_set_test.cpp
                  LIBRARIES tagline::labels tagline_batch rapidcheck)
