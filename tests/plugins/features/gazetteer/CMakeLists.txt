tagline_add_tests(gazetteer SOURCES gazetteer_test.cpp LIBRARIES tagline::testing
                  PLUGINS gazetteer icu-tokenizer)
