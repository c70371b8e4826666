tagline_core_library(
  data
  SOURCES catalog.cpp data_spec.cpp dataset.cpp
  USES host)
