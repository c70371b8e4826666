tagline_builtin_plugin(word-form SOURCES spelling.cpp word_form.cpp LIBRARIES tagline::text)
