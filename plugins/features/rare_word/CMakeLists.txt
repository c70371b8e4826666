tagline_builtin_plugin(rare-word SOURCES rare_word.cpp LIBRARIES tagline::text fmt::fmt)
