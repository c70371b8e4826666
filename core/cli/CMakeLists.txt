add_executable(
  tagline_cli
  arguments.cpp
  check.cpp
  console.cpp
  convert.cpp
  corpus.cpp
  eval.cpp
  experiment.cpp
  flags.cpp
  inspect.cpp
  json.cpp
  main.cpp
  plugin.cpp
  plugin_check.cpp
  plugin_new.cpp
  plugin_schema.cpp
  run.cpp
  stage_reference.cpp
  train.cpp)
target_link_libraries(tagline_cli PRIVATE tagline_model tagline::labels Boost::program_options
                                          nlohmann_json::nlohmann_json)
target_link_libraries(tagline_cli PRIVATE tagline_conformance)
add_executable(tagline::cli ALIAS tagline_cli)
tagline_export(tagline_cli cli)
target_link_libraries(tagline_cli PRIVATE tagline_report)
set_target_properties(tagline_cli PROPERTIES OUTPUT_NAME tagline
                                             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(tagline_corpus_cli console.cpp corpus_main.cpp)
target_link_libraries(tagline_corpus_cli PRIVATE tagline_corpus)
set_target_properties(
  tagline_corpus_cli
  PROPERTIES OUTPUT_NAME tagline-corpus
             RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${TAGLINE_PROGRAM_SUBDIR})
add_dependencies(tagline_cli tagline_corpus_cli)
install(TARGETS tagline_corpus_cli RUNTIME DESTINATION ${TAGLINE_PROGRAM_SUBDIR})
