tagline_add_tests(formats
  SOURCES conll_test.cpp conllu_test.cpp corpora_test.cpp jsonl_test.cpp other_formats_test.cpp
          properties_test.cpp source_test.cpp writers_test.cpp
  LIBRARIES tagline_formats rapidcheck ZLIB::ZLIB)
