tagline_builtin_plugin(
  hmm
  SOURCES decoder.cpp hmm.cpp inspect.cpp lexicon.cpp transitions.cpp
  LIBRARIES tagline::learn tagline::text fmt::fmt)
