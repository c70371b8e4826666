tagline_builtin_plugin(column LIBRARIES tagline::labels)
