tagline_add_tests(text SOURCES graphemes_test.cpp LIBRARIES tagline::text ICU::uc)
