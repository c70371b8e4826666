# The rule files are compiled in, so that a model runs wherever the plugin does.
file(GLOB rule_files CONFIGURE_DEPENDS rules/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rule_files})
set(rule_table "")
foreach(file ${rule_files})
  get_filename_component(language ${file} NAME_WE)
  file(READ ${file} rules)
  string(APPEND rule_table "{\"${language}\", R\"rules(${rules})rules\"},\n")
endforeach()
file(CONFIGURE OUTPUT rule_files.inc CONTENT "@rule_table@" @ONLY)

# Apart from the plugin, so that tests can call them.
add_library(tagline_segmenter STATIC characters.cpp segmenter.cpp tokenization_survey.cpp)
target_include_directories(tagline_segmenter PUBLIC .)
target_link_libraries(tagline_segmenter PUBLIC ICU::uc tagline::text)

add_library(
  tagline_token_rules STATIC
  addresses.cpp citations.cpp lexicon.cpp line_breaks.cpp periods.cpp rule_set.cpp rules.cpp
  sentence_splitter.cpp text_splitter.cpp token_pattern.cpp visible_text.cpp word_splitter.cpp)
target_include_directories(tagline_token_rules PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tagline_token_rules PUBLIC tagline_segmenter ICU::i18n)

tagline_builtin_plugin(icu-tokenizer SOURCES icu_tokenizer.cpp LIBRARIES tagline_token_rules)
tagline_builtin_plugin(
  learnt-tokenizer
  SOURCES learnt/gaps.cpp learnt/learnt_tokenizer.cpp learnt/lessons.cpp learnt/pieces.cpp
  LIBRARIES tagline_token_rules tagline::rewrite)
set_target_properties(tagline_token_rules learnt-tokenizer PROPERTIES UNITY_BUILD ON)
