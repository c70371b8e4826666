tagline_core_library(
  data
  SOURCES catalog.cpp column_names.cpp data_check.cpp data_spec.cpp dataset.cpp joint_columns.cpp
          label_columns.cpp label_survey.cpp raw_text.cpp spacing.cpp survey.cpp
  USES host labels text
  LIBRARIES ICU::uc)
