tagline_core_library(conformance USES host LIBRARIES tagline_layer_text Threads::Threads)
