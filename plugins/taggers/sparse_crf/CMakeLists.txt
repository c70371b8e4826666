tagline_builtin_plugin(sparse-crf SOURCES candidates.cpp sparse_crf.cpp LIBRARIES tagline::learn)
