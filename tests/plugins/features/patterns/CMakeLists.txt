tagline_add_tests(patterns SOURCES patterns_test.cpp LIBRARIES tagline::testing ICU::i18n ICU::uc
                  PLUGINS patterns)
