tagline_core_library(host USES base batch config formats LIBRARIES ${CMAKE_DL_LIBS})
target_compile_definitions(tagline_host PRIVATE BOOST_DLL_USE_STD_FS)
