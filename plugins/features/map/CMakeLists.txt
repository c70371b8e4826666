tagline_builtin_plugin(map SOURCES map.cpp)
