tagline_core_library(eval USES model)
