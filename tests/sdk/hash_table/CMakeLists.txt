tagline_add_tests(hash_table SOURCES hash_table_test.cpp LIBRARIES tagline::sdk)
