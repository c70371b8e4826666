tagline_builtin_plugin(memm SOURCES memm.cpp LIBRARIES tagline::learn)
