tagline_core_library(review USES eval train)
