tagline_add_tests(
  span_crf
  SOURCES likelihood_test.cpp span_crf_test.cpp ${PROJECT_SOURCE_DIR}/plugins/spans/span_crf/candidates.cpp
  LIBRARIES tagline::testing tagline::learn
  PLUGINS span-crf)
