tagline_core_library(
  host
  SOURCES call.cpp hosted_stage.cpp library.cpp options.cpp plugins.cpp receiver.cpp
          stage_diagnostics.cpp stage_wiring.cpp words.cpp
  USES base batch config formats
  LIBRARIES ${CMAKE_DL_LIBS})
target_compile_definitions(tagline_host PRIVATE BOOST_DLL_USE_STD_FS)
