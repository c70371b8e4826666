tagline_core_library(
  conformance
  SOURCES isolate.cpp sample_data.cpp sample_stage.cpp subject.cpp suite.cpp
  USES host
  LIBRARIES tagline_layer_text Threads::Threads)
