tagline_builtin_plugin(crf LIBRARIES tagline::learn fmt::fmt)
