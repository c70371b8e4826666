tagline_builtin_plugin(bilou SOURCES bilou.cpp LIBRARIES tagline::labels)
