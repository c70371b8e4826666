tagline_add_tests(train SOURCES jackknife_test.cpp LIBRARIES tagline_train)
