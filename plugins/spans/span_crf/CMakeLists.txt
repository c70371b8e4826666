tagline_builtin_plugin(span-crf LIBRARIES tagline::learn)
