# What each part of ner.yaml and of the CRF's trainer gains.
tagline: 1
title: What each part of the entity recipe gains
pipeline: ../ner.yaml
corpora:
  conll2002-es: {data: {corpus: conll2002-es}, language: es}
  hi-ilner: {data: {corpus: hi-ilner}, language: hi}
  uner-en-ewt: {data: {corpus: uner-en-ewt}, language: en}
  wnut17: {data: {corpus: wnut17}, language: en}
variants:
  recipe:
  no-tag-dictionary: {without: known}
  no-second-pass: {without: [draft, context]}
  no-recall-bias: {set: {stages.ner_tags.recall_bias: 0}}
  no-kinship: {set: {stages.ner_tags.kinship: false}}
  no-dropout: {set: {stages.ner_tags.dropout: 0}}
seeds: 3
metrics: [f1]
