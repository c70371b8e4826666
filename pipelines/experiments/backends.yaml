# Five taggers on three tasks, with the same features.
tagline: 1
title: Five backends on POS, chunking and NER
corpora:
  en-ewt: {pipeline: ../pos.yaml, data: {corpus: en-ewt}, language: en}
  conll2000: {pipeline: ../chunk-classic.yaml}
  conll2002-es: {pipeline: ../ner.yaml, data: {corpus: conll2002-es}, language: es}
variants:
  crf: {set: {stages.*.use: crf}}
  perceptron: {set: {stages.*.use: perceptron}}
  memm: {set: {stages.*.use: memm}}
  cyclic: {set: {stages.*.use: cyclic}}
  hmm: {set: {stages.*.use: hmm}}
baseline: crf
seeds: 3
metrics: [f1, accuracy, unknown_accuracy]
