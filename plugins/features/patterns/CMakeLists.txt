tagline_builtin_plugin(patterns LIBRARIES tagline::labels tagline::text fmt::fmt ICU::i18n ICU::uc)
