file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
tagline_core_library(formats SOURCES ${sources} USES base batch io labels
                     LIBRARIES ICU::uc nlohmann_json::nlohmann_json)
