tagline_builtin_plugin(tag-dictionary SOURCES tag_dictionary.cpp LIBRARIES tagline::labels)
