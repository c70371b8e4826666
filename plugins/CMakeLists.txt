add_custom_target(tagline_plugins)

# A built-in plugin differs from any other only in where it is put. NAME is what `use:` says, and
# by default its SOURCES are all that its folder holds.
function(tagline_builtin_plugin name)
  if(NOT SOURCES IN_LIST ARGN)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    list(APPEND ARGN SOURCES ${sources})
  endif()
  tagline_add_plugin(${name} DIRECTORY ${TAGLINE_PLUGIN_DIR} ${ARGN})
  add_dependencies(tagline_plugins ${name})
  set_property(GLOBAL APPEND PROPERTY TAGLINE_BUILTIN_PLUGINS ${name})
endfunction()

tagline_add_subdirectories()
