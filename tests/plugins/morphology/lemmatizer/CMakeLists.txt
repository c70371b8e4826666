tagline_add_tests(lemmatizer SOURCES lemmatizer_test.cpp LIBRARIES tagline::testing PLUGINS lemmatizer)
