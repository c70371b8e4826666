tagline_builtin_plugin(lemmatizer LIBRARIES tagline::rewrite)
