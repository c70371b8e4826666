# Its libraries take long to load, so only the program tagline-corpus links it.
tagline_core_library(corpus USES data
                     LIBRARIES PkgConfig::archive PkgConfig::crypto PkgConfig::curl)
