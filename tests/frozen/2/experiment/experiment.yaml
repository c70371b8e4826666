tagline: 1
pipeline: pos.yaml
variants:
  second-order:
  first-order: {set: {stages.pos.order: 1}}
baseline: second-order
resamples: 200
