tagline_core_library(formats
  SOURCES
    format.cpp documents.cpp offset_spans.cpp
    byte_source.cpp line_source.cpp lines.cpp documents_builder.cpp parser.cpp reader.cpp
    column_layout.cpp read_conll.cpp read_text.cpp
    shown.cpp token_column.cpp writer.cpp
    write_conll.cpp
  USES base batch labels
  LIBRARIES ICU::uc ZLIB::ZLIB nlohmann_json::nlohmann_json)
