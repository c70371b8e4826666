tagline_builtin_plugin(word-vectors LIBRARIES tagline::text fmt::fmt)
