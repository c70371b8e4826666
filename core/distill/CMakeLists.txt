tagline_core_library(distill USES api LIBRARIES tagline::labels tagline::text)
