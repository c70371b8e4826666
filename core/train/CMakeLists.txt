tagline_core_library(train SOURCES calibration.cpp continuation.cpp corpora.cpp jackknife.cpp
                     seen_sentences.cpp trainer.cpp weighting.cpp
                     USES pipeline)
