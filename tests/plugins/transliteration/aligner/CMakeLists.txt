tagline_add_tests(aligner SOURCES aligner_test.cpp LIBRARIES tagline::testing tagline_alignment
                  PLUGINS aligner)
