tagline_builtin_plugin(context LIBRARIES tagline::text)
