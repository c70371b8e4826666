tagline_add_tests(evaluator SOURCES conlleval_test.cpp evaluator_test.cpp strings_test.cpp
                  LIBRARIES tagline::testing PLUGINS evaluator)
