tagline: 1
title: What outside resources add to English entities
pipeline: ../english-ner.yaml
variants:
  all:
  no-clusters: {without: clusters}
  no-vectors: {without: vectors}
  none: {without: [clusters, vectors]}
seeds: 3
metrics: [f1]
