tagline_core_library(model USES pipeline LIBRARIES ICU::uc)
target_compile_definitions(tagline_model PRIVATE TAGLINE_VERSION="${PROJECT_VERSION}")
