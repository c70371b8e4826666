set(folder ${PROJECT_SOURCE_DIR}/plugins/spans/span_tagger)
tagline_add_tests(
  span_tagger
  SOURCES span_tagger_test.cpp tree_test.cpp ${folder}/candidates.cpp ${folder}/tree.cpp
  LIBRARIES tagline::testing tagline::learn
  PLUGINS span-tagger)
