tagline_builtin_plugin(span-crf SOURCES candidates.cpp span_crf.cpp span_features.cpp
                       LIBRARIES tagline::learn)
