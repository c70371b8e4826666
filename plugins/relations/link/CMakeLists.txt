tagline_builtin_plugin(link SOURCES link.cpp)
