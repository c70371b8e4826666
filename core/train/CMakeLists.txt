tagline_core_library(train SOURCES corpora.cpp jackknife.cpp trainer.cpp USES pipeline)
