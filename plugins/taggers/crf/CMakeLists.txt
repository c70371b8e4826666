tagline_builtin_plugin(crf SOURCES crf.cpp early_stopping.cpp kinship.cpp LIBRARIES tagline::learn)
