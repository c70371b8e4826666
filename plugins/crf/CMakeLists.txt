tagline_builtin_plugin(crf SOURCES crf.cpp LIBRARIES tagline::learn)
