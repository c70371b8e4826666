tagline_add_tests(io SOURCES source_test.cpp LIBRARIES tagline_formats ZLIB::ZLIB)
