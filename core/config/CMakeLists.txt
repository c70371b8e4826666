tagline_core_library(config SOURCES node.cpp overrides.cpp yaml.cpp USES base io LIBRARIES yaml-cpp)
