tagline_core_library(
  pipeline
  SOURCES corpora.cpp jackknife.cpp labeller.cpp pipeline.cpp stream.cpp taggers.cpp
          targets.cpp trainer.cpp wiring.cpp
  USES data host)
