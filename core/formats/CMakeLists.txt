tagline_core_library(formats
  SOURCES
    format.cpp documents.cpp offset_spans.cpp
    byte_source.cpp line_source.cpp lines.cpp documents_builder.cpp parser.cpp reader.cpp
    column_layout.cpp read_conll.cpp read_conllu.cpp read_crfsuite.cpp read_slash.cpp
    read_table.cpp read_text.cpp jsonl_record.cpp read_jsonl.cpp
    shown.cpp token_column.cpp writer.cpp
    write_conll.cpp write_conllu.cpp write_crfsuite.cpp write_jsonl.cpp write_lines.cpp
    display.cpp write_html.cpp write_inline.cpp
  USES base batch labels
  LIBRARIES ICU::uc ZLIB::ZLIB nlohmann_json::nlohmann_json)
