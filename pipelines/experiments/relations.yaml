# What do a limit of one span, and features of the whole span, add to a linear-chain CRF?
tagline: 1
title: Relation descriptors
pipeline: ../descriptors.yaml
variants:
  chain:
    set:
      stages.relation.use: crf
      stages.relation.scheme: bilou
      stages.relation.span_features: null
      stages.relation.recall_bias: 0
  chain-wide:  # a chain has no other way to see the arguments, so it gains from more context
    set:
      stages.relation:
        use: crf
        learn: main.relation
        scheme: bilou
        algorithm: lbfgs
        l2: 0.05
        passes: 50
        features:
          - word[-2..2]
          - pos[-2..2]
          - chunk[-2..2]
          - word[-1]|word[0]
          - word[0]|word[1]
          - pos[-1]|pos[0]
          - pos[0]|pos[1]
          - chunk[-1]|chunk[0]
          - chunk[0]|chunk[1]
  one-span: {set: {stages.relation.span_features: null}}
  paths:
baseline: chain
folds: 10
seeds: 5
layers: [relation]
metrics: [f1, precision, recall]
