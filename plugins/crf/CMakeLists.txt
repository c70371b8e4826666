tagline_builtin_plugin(crf SOURCES crf.cpp early_stopping.cpp LIBRARIES tagline::learn)
