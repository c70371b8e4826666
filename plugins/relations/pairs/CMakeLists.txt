tagline_builtin_plugin(pairs SOURCES pairs.cpp)
