tagline_builtin_plugin(character-tokenizer SOURCES character_tokenizer.cpp LIBRARIES tagline::text)
