# A chunker learns from the POS tags that an earlier stage predicts. Without jackknifing, those are
# far better on the training sentences than they will be on new ones.
tagline: 1
title: Stacking with and without jackknifing
pipeline: ../english.yaml
corpora:
  conll2000:
    set: {data.web: null, stages.ner_tags: null, stages.ner: null}
variants:
  jackknife: {set: {jackknife: 5}}
  no-jackknife: {set: {jackknife: 0}}
  no-pos: {without: {chunk_tags: [pos]}}
baseline: no-jackknife
seeds: 5
curve: [0.1, 0.3]
layers: [chunk]
metrics: [f1]
