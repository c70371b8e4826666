tagline_core_library(pipeline USES data host)
