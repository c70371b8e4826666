tagline_builtin_plugin(word-form LIBRARIES tagline::text)
