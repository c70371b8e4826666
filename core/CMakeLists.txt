# tagline_core_library(NAME SOURCES file... [USES part...] [LIBRARIES target...])
#
# One folder of the runner, as the target tagline_NAME. USES names the other folders it may include.
function(tagline_core_library name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;USES;LIBRARIES")
  list(TRANSFORM part_USES PREPEND tagline_)
  add_library(tagline_${name} STATIC ${part_SOURCES})
  target_include_directories(tagline_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(tagline_${name} PUBLIC tagline::sdk fmt::fmt ${part_USES}
                        PRIVATE ${part_LIBRARIES})
endfunction()

tagline_add_subdirectories()
