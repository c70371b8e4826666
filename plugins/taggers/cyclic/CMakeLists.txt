tagline_builtin_plugin(cyclic SOURCES cyclic.cpp LIBRARIES tagline::learn)
