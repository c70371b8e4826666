tagline_add_tests(config SOURCES yaml_test.cpp LIBRARIES tagline_config)
