tagline_core_library(
  data
  SOURCES catalog.cpp column_names.cpp data_check.cpp data_spec.cpp dataset.cpp label_columns.cpp
          label_survey.cpp survey.cpp
  USES host labels text)
