# No conjunctions, hand-written ones and induced ones, each with and without gazetteers.
tagline: 1
title: Feature induction for Hindi named entities
pipeline: ../hindi.yaml
corpora:
  hi-ilner:
  hi-ilner-unleaked: {leaked: drop}
variants:
  atomic:
    set: &atomic {stages.ner_tags.induce: null}
  hand-written:
    set: &hand-written
      stages.ner_tags.induce: null
      stages.ner_tags.features:
        - word[0]
        - form.normal[-2..2]
        - form.brief[-2..2]
        - form.shape[0]
        - form.prefixes[-1..1]
        - form.suffixes[-1..1]
        - letters.prefixes[0]
        - letters.suffixes[0]
        - letters.ngrams[0]
        - names[-1..1]
        - pos[-1..1]
        - pos.marginals[0]
        - chunk_tags[0..1]
        - clusters[-1..1]
        - form.normal[-1]|form.normal[0]
        - form.normal[0]|form.normal[1]
        - form.brief[-1]|form.brief[0]|form.brief[1]
  induced:
  atomic-no-lists: {set: *atomic, without: names}
  hand-written-no-lists: {set: *hand-written, without: names}
  induced-no-lists: {without: names}
baseline: hand-written
seeds: 3
layers: [ner]
metrics: [f1, precision, recall]
