tagline_core_library(
  pipeline
  SOURCES conventions.cpp labeller.cpp frozen_stages.cpp model_file.cpp pipeline.cpp pipeline_file.cpp
          stream.cpp targets.cpp wiring.cpp
  USES data host)
