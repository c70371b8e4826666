# The language-neutral recipes, unchanged, on English, Spanish and Hindi.
tagline: 1
title: POS, chunks and NER in three languages
pipeline: ../ner.yaml
corpora:
  conll2000: {pipeline: ../chunk.yaml, language: en}
  en-ewt: {pipeline: ../pos.yaml, data: {corpus: en-ewt}, language: en}
  hi-hdtb: {pipeline: ../pos.yaml, data: {corpus: hi-hdtb}, language: hi}
  uner-en-ewt: {data: {corpus: uner-en-ewt}, language: en}
  wnut17: {data: {corpus: wnut17}, language: en}
  conll2002-es: {data: {corpus: conll2002-es}, language: es}
  hi-ilner: {data: {corpus: hi-ilner}, language: hi}
  hi-ilner-unleaked: {data: {corpus: hi-ilner}, language: hi, leaked: drop}
variants:
  recipe:
seeds: 3
metrics: [f1, precision, recall, accuracy, unknown_accuracy]
