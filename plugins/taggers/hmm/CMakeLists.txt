tagline_builtin_plugin(
  hmm
  SOURCES counts.cpp decoder.cpp hmm.cpp inspect.cpp lexicon.cpp transitions.cpp
  LIBRARIES tagline::learn tagline::text fmt::fmt)
