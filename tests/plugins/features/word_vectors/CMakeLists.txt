tagline_add_tests(word_vectors SOURCES word_vectors_test.cpp LIBRARIES tagline::testing
                  PLUGINS word-vectors)
