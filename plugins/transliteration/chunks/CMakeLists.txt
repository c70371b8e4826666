tagline_builtin_plugin(chunks SOURCES chunks.cpp LIBRARIES tagline::learn)
