tagline_core_library(
  config
  SOURCES node.cpp overrides.cpp yaml.cpp
  USES base
  LIBRARIES tagline_formats yaml-cpp)
