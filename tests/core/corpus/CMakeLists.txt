tagline_add_tests(
  corpus
  SOURCES fetch_test.cpp server.cpp
  LIBRARIES tagline_corpus PkgConfig::archive Threads::Threads
  PLUGINS tagline_cli tagline_plugins)
