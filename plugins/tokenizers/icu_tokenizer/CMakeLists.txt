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

tagline_builtin_plugin(
  icu-tokenizer
  SOURCES addresses.cpp citations.cpp icu_tokenizer.cpp lexicon.cpp line_breaks.cpp periods.cpp
          rules.cpp sentence_splitter.cpp text_splitter.cpp token_pattern.cpp visible_text.cpp
          word_splitter.cpp
  LIBRARIES tagline_segmenter tagline::text ICU::i18n)
target_include_directories(icu-tokenizer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(icu-tokenizer PROPERTIES UNITY_BUILD ON)
