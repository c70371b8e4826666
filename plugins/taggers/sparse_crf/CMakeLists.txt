tagline_builtin_plugin(sparse-crf LIBRARIES tagline::learn)
