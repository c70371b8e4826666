tagline_core_library(
  data
  SOURCES catalog.cpp data_spec.cpp dataset.cpp doctor.cpp label_survey.cpp raw_text.cpp survey.cpp
  USES host labels)
