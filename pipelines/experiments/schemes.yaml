# Does it matter how spans are written as tags?
tagline: 1
title: Span schemes
pipeline: ../ner.yaml
corpora:
  conll2000: {pipeline: ../chunk-classic.yaml}
  conll2002-es: {data: {corpus: conll2002-es}, language: es}
  uner-en-ewt: {data: {corpus: uner-en-ewt}, language: en}
variants:
  io: {set: {stages.*.scheme: io}}
  iob2: {set: {stages.*.scheme: iob2}}
  bilou: {set: {stages.*.scheme: bilou}}
baseline: iob2
seeds: 5
metrics: [f1, precision, recall]
