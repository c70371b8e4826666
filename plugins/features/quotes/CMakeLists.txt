tagline_builtin_plugin(quotes SOURCES quotes.cpp)
