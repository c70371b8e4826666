tagline_add_tests(rare_word SOURCES rare_word_test.cpp LIBRARIES tagline::testing PLUGINS rare-word)
