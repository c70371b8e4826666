tagline_add_tests(character_tokenizer SOURCES character_tokenizer_test.cpp
                  LIBRARIES tagline::testing PLUGINS character-tokenizer)
