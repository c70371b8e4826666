tagline_builtin_plugin(tag-dictionary LIBRARIES tagline::labels)
