tagline: 1
title: What each part of the POS recipe gains
pipeline: ../pos.yaml
corpora:
  en-ewt: {data: {corpus: en-ewt}, language: en}
  hi-hdtb: {data: {corpus: hi-hdtb}, language: hi}
variants:
  recipe:
  no-tag-dictionary: {without: known}
  no-context: {without: context}
  no-dropout: {set: {stages.pos.dropout: 0}}
seeds: 3
metrics: [accuracy]
