tagline_builtin_plugin(span-tagger LIBRARIES tagline::learn)
