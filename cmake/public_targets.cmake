# tagline_export(TARGET NAME [HEADER_FOLDER])
#
# Offers TARGET to other projects, as tagline::NAME.
function(tagline_export target name)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY TAGLINE_PUBLIC_TARGETS ${target})
  set_property(GLOBAL APPEND PROPERTY TAGLINE_PUBLIC_HEADERS ${ARGN})
endfunction()
