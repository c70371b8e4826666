tagline_builtin_plugin(gazetteer LIBRARIES tagline::labels tagline::text fmt::fmt ICU::i18n ICU::uc)
