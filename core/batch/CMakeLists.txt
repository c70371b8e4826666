tagline_core_library(batch USES base labels)
