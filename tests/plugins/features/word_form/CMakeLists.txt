tagline_add_tests(word_form SOURCES word_form_test.cpp LIBRARIES tagline::testing PLUGINS word-form)
