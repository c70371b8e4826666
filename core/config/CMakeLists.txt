tagline_core_library(config USES base io LIBRARIES yaml-cpp::yaml-cpp)
