file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "main.cpp$")
set(first arguments console dispatch eval flags json manual/bash_completion manual/man_page review run
          train)
list(TRANSFORM first REPLACE ".+" ${CMAKE_CURRENT_SOURCE_DIR}/\\0.cpp)
list(REMOVE_ITEM sources ${first})
tagline_core_library(first_commands SOURCES ${first} USES api page
                     LIBRARIES tagline::labels Boost::program_options nlohmann_json::nlohmann_json)
tagline_core_library(commands SOURCES ${sources} USES conformance distill first_commands report scaffold
                     server LIBRARIES tagline::labels nlohmann_json::nlohmann_json)

add_executable(tagline_first EXCLUDE_FROM_ALL first_main.cpp)
target_link_libraries(tagline_first PRIVATE tagline_first_commands)
set_target_properties(
  tagline_first PROPERTIES OUTPUT_NAME tagline-first
                           RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TAGLINE_PROGRAM_SUBDIR})

add_executable(tagline_cli main.cpp)
target_link_libraries(tagline_cli PRIVATE tagline_commands tagline_library)
add_executable(tagline::cli ALIAS tagline_cli)
tagline_export(tagline_cli cli)
set_target_properties(tagline_cli PROPERTIES OUTPUT_NAME tagline
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Has the program print a file, where an installed tree has it.
function(tagline_print_after_build flag folder name)
  set(path ${PROJECT_BINARY_DIR}/${folder}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(TARGET tagline_cli POST_BUILD COMMAND tagline_cli ${flag} > ${path}
                     BYPRODUCTS ${path} VERBATIM)
  if(TAGLINE_INSTALL)
    install(FILES ${path} DESTINATION ${folder})
  endif()
endfunction()
tagline_print_after_build(--man-page share/man/man1 tagline.1)
tagline_print_after_build(--bash-completion share/bash-completion/completions tagline)

add_executable(tagline_corpus_cli console.cpp corpus_main.cpp)
target_link_libraries(tagline_corpus_cli PRIVATE tagline_corpus)
set_target_properties(
  tagline_corpus_cli
  PROPERTIES OUTPUT_NAME tagline-corpus
             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TAGLINE_PROGRAM_SUBDIR})
add_dependencies(tagline_cli tagline_corpus_cli)
if(TAGLINE_INSTALL)
  install(TARGETS tagline_corpus_cli RUNTIME DESTINATION ${TAGLINE_PROGRAM_SUBDIR})
endif()
