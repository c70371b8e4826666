tagline_core_library(base SOURCES hash.cpp suggest.cpp LIBRARIES PkgConfig::xxhash)
