# Trains on CRFsuite's feature files as they are:
#   tagline train crfsuite --train train.crfsuite -o my.tagline
#   tagline run my.tagline test.crfsuite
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
