tagline_core_library(batch SOURCES layers.cpp symbol_table.cpp USES base)
