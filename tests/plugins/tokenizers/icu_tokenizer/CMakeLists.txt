tagline_add_tests(
  icu_tokenizer
  SOURCES corpus_test.cpp languages_test.cpp line_ends_test.cpp normal_form_test.cpp
          options_test.cpp robustness_test.cpp segmenter_test.cpp sentences_test.cpp survey_test.cpp
          words_test.cpp
  LIBRARIES tagline::testing tagline_segmenter rapidcheck
  PLUGINS icu-tokenizer)
