tagline_core_library(scaffold USES host)
