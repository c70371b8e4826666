tagline_builtin_plugin(perceptron LIBRARIES tagline::learn)
