tagline_core_library(scaffold SOURCES scaffold.cpp USES host)
