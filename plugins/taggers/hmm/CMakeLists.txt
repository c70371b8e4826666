tagline_builtin_plugin(hmm LIBRARIES tagline::learn tagline::text fmt::fmt)
