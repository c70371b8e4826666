tagline_add_tests(formats
  SOURCES corpora_test.cpp properties_test.cpp read/conll_test.cpp read/conllu_test.cpp
          read/json/annotations_test.cpp read/json/offsets_test.cpp read/json/record_test.cpp
          read/json/splitter_test.cpp read/other_formats_test.cpp write/writers_test.cpp
  LIBRARIES tagline_formats rapidcheck)
