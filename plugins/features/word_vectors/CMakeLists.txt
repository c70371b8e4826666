tagline_builtin_plugin(word-vectors SOURCES table.cpp vector_file.cpp word_vectors.cpp
                       LIBRARIES tagline::text fmt::fmt)
