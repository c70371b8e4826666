tagline_builtin_plugin(rare-word LIBRARIES tagline::text fmt::fmt)
