tagline_builtin_plugin(
  crf
  SOURCES crf.cpp early_stopping.cpp error_sample.cpp gain.cpp induction.cpp label_similarity.cpp
  LIBRARIES tagline::learn fmt::fmt)
