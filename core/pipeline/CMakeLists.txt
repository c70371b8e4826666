tagline_core_library(
  pipeline
  SOURCES labeller.cpp pipeline.cpp stream.cpp taggers.cpp targets.cpp wiring.cpp
  USES data host)
