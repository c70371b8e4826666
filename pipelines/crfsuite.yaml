# Trains on CRFsuite's feature files as they are:
#   tagline train pipelines/crfsuite.yaml -o my.tagline --set data.main.train=train.crfsuite
#   tagline run my.tagline test.crfsuite --from crfsuite
tagline: 1
inputs: [attributes]
data:
  main: {format: crfsuite, train: train.crfsuite}
stages:
  label:
    use: crf
    learn: main.label
    features:
      - attributes[0]
