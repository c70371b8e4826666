tagline_core_library(batch SOURCES gather.cpp layers.cpp symbol_table.cpp USES base)
