tagline_builtin_plugin(
  gazetteer
  SOURCES cldr_places.cpp compiler.cpp gazetteer.cpp list_file.cpp matcher.cpp pieces.cpp trie.cpp
  LIBRARIES tagline::labels tagline::text fmt::fmt ICU::i18n ICU::uc)
