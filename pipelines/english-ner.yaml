# The ner recipe with what lies outside the corpus: word clusters and word vectors.
# docs/benchmarks.md says how to make the two files, and what each gains.
tagline: 1
extends: ner
language: en
data:
  main: {corpus: uner-en-ewt}
stages:
  clusters: {use: word-clusters, text: [../build-english/text.txt]}
  vectors: {use: word-vectors, file: ../build-english/vectors.txt.gz}
  draft:
    features+:
      - clusters[-1..1]
      - vectors[0]|form.case[0]
  ner_tags:
    features+:
      - clusters[-1..1]
      - clusters[0]|form.case[0]
      - vectors[-1..1]
      - vectors[0]|form.case[0]
