tagline_builtin_plugin(perceptron SOURCES perceptron.cpp learner.cpp LIBRARIES tagline::learn)
