tagline_core_library(io USES base text
                     LIBRARIES ICU::uc PkgConfig::xxhash ZLIB::ZLIB)
