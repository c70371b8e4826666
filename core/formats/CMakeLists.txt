tagline_core_library(formats USES base batch io labels
                     LIBRARIES ICU::uc nlohmann_json::nlohmann_json)
