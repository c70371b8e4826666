tagline_core_library(
  eval
  SOURCES evaluation.cpp raw_evaluation.cpp raw_text.cpp spacing.cpp tag_sets.cpp text_spans.cpp
  USES model
  LIBRARIES ICU::uc)
