# Its libraries take long to load, so only the program tagline-corpus links it.
tagline_core_library(
  corpus
  SOURCES archive.cpp download.cpp fetch.cpp
  USES data
  LIBRARIES PkgConfig::archive PkgConfig::crypto PkgConfig::curl)
