tagline_core_library(
  model
  SOURCES container.cpp model.cpp
  USES pipeline train
  LIBRARIES ICU::uc PkgConfig::xxhash)
target_compile_definitions(tagline_model PRIVATE TAGLINE_VERSION="${PROJECT_VERSION}")
