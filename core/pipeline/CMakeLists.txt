tagline_core_library(
  pipeline
  SOURCES conventions.cpp labeller.cpp model_file.cpp pipeline.cpp stream.cpp targets.cpp wiring.cpp
  USES data host)
