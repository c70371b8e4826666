# No conjunctions, hand-written ones and induced ones, each with and without gazetteers.
tagline: 1
title: Feature induction for Hindi named entities
pipeline: ../hindi.yaml
corpora:
  hi-ilner:
  hi-ilner-unleaked: {leaked: drop}
variants:
  atomic:
    without: &atomic
      ner_tags:
        - &left form.normal[-1]|form.normal[0]
        - &right form.normal[0]|form.normal[1]
        - &shapes form.brief[-1]|form.brief[0]|form.brief[1]
  hand-written:
  induced: {without: *atomic, set: &induce {stages.ner_tags.induce: 28000}}
  atomic-no-lists:
    without: &bare {ner_tags: [names, *left, *right, *shapes]}
  hand-written-no-lists: {without: names}
  induced-no-lists: {without: *bare, set: *induce}
baseline: hand-written
seeds: 3
layers: [ner]
metrics: [f1, precision, recall]
