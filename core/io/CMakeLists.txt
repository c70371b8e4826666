tagline_core_library(io SOURCES byte_source.cpp line_source.cpp lines.cpp USES base
                     LIBRARIES ICU::uc ZLIB::ZLIB)
