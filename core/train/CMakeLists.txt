tagline_core_library(train USES pipeline)
