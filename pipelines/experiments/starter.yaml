# What do name lists, syntax and word forms add? On the small corpus that comes with tagline.
tagline: 1
title: What the starter pipeline's features add
pipeline: ../starter.yaml
set: {jackknife: 2}
variants:
  full:
  no-name-lists: {without: names}
  no-syntax: {without: {ner_tags: [pos, chunk_tags]}}
  no-word-forms: {without: {pos: [form], ner_tags: [form]}}
baseline: full
seeds: 3
curve: [0.1, 0.4]
metrics: [f1, accuracy]
