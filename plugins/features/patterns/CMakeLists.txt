tagline_builtin_plugin(patterns SOURCES expression.cpp patterns.cpp
                       LIBRARIES tagline::labels tagline::text fmt::fmt ICU::i18n ICU::uc)
