# To repeat this experiment: tagline experiment lock.yaml -o FOLDER
tagline: 1
title: Experiment
baseline: second-order
seeds: [1]
folds: 0
curve: []
layers: []
metrics: []
resamples: 200
lock:
  version: 1
  platform:
    tagline: 0.1.0
    icu: 72.1
    simd: AVX3
  plugins:
    hmm:
      version: 1.0
      checksum: xxh128:7c5e0f45324f94d9c15b79a333f8d64a
    evaluator:
      version: 1.0
      checksum: xxh128:5021040c13803ca7e54a708faccc0b5d
  files:
    corpus:starter/dev.txt: xxh128:9a05a5e2643cac19d7ab011de0e49abb
    corpus:starter/test.txt: xxh128:971e6ea64d17fb63d7eb12800b8bef0e
    corpus:starter/train.txt: xxh128:660a3bd7ec3815813ca59b45fad17444
  results:
    1: variant,corpus,layer,metric,mean,low,high,p
    2: second-order,starter,pos,accuracy,0.939490,0.925278,0.952494,
    3: first-order,starter,pos,accuracy,0.931529,0.917381,0.947526,0.169154
    4: second-order,starter,pos,known_accuracy,0.970828,0.959016,0.980519,
    5: first-order,starter,pos,known_accuracy,0.966161,0.954390,0.977720,0.442786
    6: second-order,starter,pos,unknown_accuracy,0.872180,0.837709,0.903743,
    7: first-order,starter,pos,unknown_accuracy,0.857143,0.822917,0.890215,0.298507
runs:
  - variant: second-order
    corpus: starter
    leaked: keep
    settings:
      - label: ""
        pipeline:
          tagline: 1
          language: und
          jackknife: 5
          inputs: [word]
          data:
            main:
              corpus: starter
              train: [corpus:starter/train.txt]
              dev: [corpus:starter/dev.txt]
              test: [corpus:starter/test.txt]
              columns: [word, pos, chunk, ner]
          stages:
            pos:
              use: hmm
              learn: main.pos
              order: 2
              from: word
              beam: 1000
              feature_names: false
              nbest: 10
              recall_bias: 0
              plain_labels: false
              calibrate: true
  - variant: first-order
    corpus: starter
    leaked: keep
    settings:
      - label: ""
        pipeline:
          tagline: 1
          language: und
          jackknife: 5
          inputs: [word]
          data:
            main:
              corpus: starter
              train: [corpus:starter/train.txt]
              dev: [corpus:starter/dev.txt]
              test: [corpus:starter/test.txt]
              columns: [word, pos, chunk, ner]
          stages:
            pos:
              use: hmm
              learn: main.pos
              order: 1
              from: word
              beam: 1000
              feature_names: false
              nbest: 10
              recall_bias: 0
              plain_labels: false
              calibrate: true
