tagline_add_tests(bilou SOURCES bilou_test.cpp LIBRARIES tagline::testing PLUGINS bilou)
