tagline_builtin_plugin(icu-tokenizer SOURCES icu_tokenizer.cpp normal_form.cpp
                       LIBRARIES ICU::uc)
