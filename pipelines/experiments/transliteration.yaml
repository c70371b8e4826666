tagline: 1
title: What each part of the transliterator adds
pipeline: ../translit-en-zh.yaml
variants:
  full:
  one-cutting: {set: {stages.cuts.nbest: 1}}
  no-reranking: {set: {stages.cuts.nbest: 1, stages.sounds.nbest: 1}}
  long-chunks: {set: {stages.aligned.penalty: 2}}
baseline: full
metrics: [accuracy, mean_f_score, mrr]
