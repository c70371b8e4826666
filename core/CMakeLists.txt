# tagline_core_library(NAME [SOURCES file...] [USES part...] [LIBRARIES target...])
#
# One folder of the runner, as the target tagline_NAME. USES names the other folders it may include.
# By default its sources are all that the folder holds.
function(tagline_core_library name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;USES;LIBRARIES")
  if(NOT part_SOURCES)
    file(GLOB_RECURSE part_SOURCES CONFIGURE_DEPENDS *.cpp)
  endif()
  list(TRANSFORM part_USES PREPEND tagline_)
  add_library(tagline_${name} STATIC ${part_SOURCES})
  target_include_directories(tagline_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(tagline_${name} PUBLIC tagline::sdk Boost::headers fmt::fmt ${part_USES}
                        PRIVATE ${part_LIBRARIES})
endfunction()

# Makes the shared library tagline_NAME public, as tagline::NAME with the headers in include/.
function(tagline_public_library name)
  set(target tagline_${name})
  add_library(tagline::${name} ALIAS ${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  # A minor release may add members to the public structs, which changes their size.
  set_target_properties(
    ${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib VERSION ${PROJECT_VERSION}
                         SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  tagline_export(${target} ${name} ${CMAKE_CURRENT_SOURCE_DIR}/include)
endfunction()

# Compiles in text files: for page.html, "page_html.inc" defines the string page_html.
function(tagline_embed target)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(file ${ARGN})
    file(READ ${file} text)
    string(MAKE_C_IDENTIFIER ${file} name)
    file(CONFIGURE OUTPUT ${name}.inc @ONLY
         CONTENT [[constexpr std::string_view @name@ = R"asset(@text@)asset";]])
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

tagline_add_subdirectories()

# These do nothing for each token, and fully optimising them would only slow the build.
foreach(part api commands config conformance corpus corpus_cli distill eval experiment first_commands
             layer_text model page report review scaffold testing train)
  target_compile_options(tagline_${part} PRIVATE $<IF:$<CONFIG:Debug>,-O0,-O1>)
endforeach()
