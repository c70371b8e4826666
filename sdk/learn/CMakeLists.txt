add_library(
  tagline_learn STATIC
  batch_objective.cpp
  chain.cpp
  dropout.cpp examples.cpp
  extractor.cpp
  feature_tagger.cpp
  features.cpp
  diagnostics.cpp
  gain.cpp
  gis.cpp
  gold.cpp
  gradient.cpp
  induction.cpp
  inspect.cpp
  kernels.cpp
  label_set.cpp
  lattice.cpp
  lbfgs.cpp
  linear_model.cpp
  local_classifier.cpp
  local_tagger.cpp
  matrix.cpp
  mistakes.cpp
  online.cpp
  pins.cpp
  scorer.cpp
  second_order_search.cpp
  second_order_sums.cpp
  tag_dictionary.cpp
  tagger.cpp
  templates.cpp
  weight_table.cpp
  window_scores.cpp)
add_library(tagline::learn ALIAS tagline_learn)
target_include_directories(
  tagline_learn
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${xxhash_INCLUDE_DIRS})
target_link_libraries(
  tagline_learn
  PUBLIC tagline::labels
  PRIVATE fmt::fmt hwy::hwy PkgConfig::lbfgs)
# Lets a square root be one instruction, with no call to set errno.
target_compile_options(tagline_learn PRIVATE -fno-math-errno)
