tagline_builtin_plugin(name-splitter SOURCES name_splitter.cpp LIBRARIES tagline::text)
