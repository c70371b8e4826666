tagline_core_library(train SOURCES corpora.cpp jackknife.cpp seen_sentences.cpp trainer.cpp weighting.cpp
                     USES pipeline)
