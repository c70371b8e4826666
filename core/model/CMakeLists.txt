tagline_core_library(model SOURCES model.cpp USES pipeline LIBRARIES ICU::uc)
target_compile_definitions(tagline_model PRIVATE TAGLINE_VERSION="${PROJECT_VERSION}")
