tagline_core_library(
  model
  SOURCES container.cpp evaluation.cpp model.cpp raw_evaluation.cpp text_spans.cpp training.cpp
  USES pipeline
  LIBRARIES ICU::uc PkgConfig::xxhash)
target_compile_definitions(tagline_model PRIVATE TAGLINE_VERSION="${PROJECT_VERSION}")
