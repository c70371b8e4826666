# tagline_add_plugin(NAME SOURCES file... [LIBRARIES target...] [DIRECTORY folder])
#
# Builds the plugin NAME.so, as the target NAME, in DIRECTORY (default: plugins/ in the build tree).
function(tagline_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "DIRECTORY" "SOURCES;LIBRARIES")
  if(NOT plugin_DIRECTORY)
    set(plugin_DIRECTORY ${CMAKE_BINARY_DIR}/plugins)
  endif()
  foreach(library ${plugin_LIBRARIES})
    get_property(missing GLOBAL PROPERTY TAGLINE_MISSING_${library})
    if(missing)
      list(JOIN missing " " missing)
      message(FATAL_ERROR "${name} links ${library}, whose own libraries were not all found. "
                          "Install these Debian packages, or their equivalents: ${missing}")
    endif()
  endforeach()
  add_library(${name} MODULE ${plugin_SOURCES})
  target_link_libraries(${name} PRIVATE tagline::sdk ${plugin_LIBRARIES})
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${plugin_DIRECTORY}
                                           C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  # Without it, the standard library's templates would be exported beside the entry point.
  target_link_options(${name} PRIVATE
                      LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
endfunction()
