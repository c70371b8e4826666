tagline_core_library(io SOURCES byte_source.cpp container.cpp line_source.cpp lines.cpp USES base text
                     LIBRARIES ICU::uc PkgConfig::xxhash ZLIB::ZLIB)
