tagline_builtin_plugin(context SOURCES casing.cpp context.cpp recurrences.cpp span_votes.cpp
                       LIBRARIES tagline::text)
