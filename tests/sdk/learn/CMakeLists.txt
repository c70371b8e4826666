tagline_add_tests(learn SOURCES gain_test.cpp lattice_test.cpp templates_test.cpp training_test.cpp
                  LIBRARIES tagline::learn hwy::hwy)
