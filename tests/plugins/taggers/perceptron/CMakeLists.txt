tagline_add_tests(perceptron SOURCES perceptron_test.cpp LIBRARIES tagline::testing PLUGINS perceptron)
