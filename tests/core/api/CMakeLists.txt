tagline_add_tests(runner SOURCES runner_test.cpp LIBRARIES tagline::runner PLUGINS tagline_cli)
