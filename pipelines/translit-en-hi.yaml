# Romanised Hindi into Devanagari. The stages are those of translit-en-zh.yaml.
tagline: 1
language: en
jackknife: 0  # else any name that dev shares with train would cost five more trainings
data:
  names: {corpus: translit-en-hi-dakshina}
stages:
  word: {use: character-tokenizer}
  aligned: {use: aligner, learn: names.target, max_source: 3, max_target: 3, penalty: 3}
  cuts:
    use: crf
    learn: aligned.cuts
    passes: 6
    feature_names: false
    nbest: 5
    features:
      - word[-3..3]
      - word[-3]|word[-2]
      - word[-2]|word[-1]
      - word[-1]|word[0]
      - word[0]|word[1]
      - word[1]|word[2]
      - word[2]|word[3]
      - word[-3]|word[-2]|word[-1]
      - word[-2]|word[-1]|word[0]
      - word[-1]|word[0]|word[1]
      - word[0]|word[1]|word[2]
      - word[1]|word[2]|word[3]
      - word[-3]|word[-2]|word[-1]|word[0]
      - word[-2]|word[-1]|word[0]|word[1]
      - word[-1]|word[0]|word[1]|word[2]
      - word[0]|word[1]|word[2]|word[3]
      - label[-1]|word[-1]|word[0]
  chunk: {use: chunks, from: cuts.nbest, context: 4, threshold: 0.001}
  sounds:
    use: sparse-crf
    learn: aligned
    train_on: {cuts.nbest: aligned.cuts}
    candidates: [chunk, chunk.first]
    prune: 0.1
    nbest: 6
    features:
      - chunk[-1..1]
      - chunk.last[0]
      - chunk.after[0]
      - chunk.before[0]
      - chunk[0]|chunk.before[0]
      - chunk[0]|chunk.after[0]
      - chunk.last[0]|chunk.after[0]
      - chunk[-1]|chunk[0]
      - chunk[0]|chunk[1]
      - chunk.last[-1]|chunk[0]|chunk.first[1]
      - label[-1]|chunk[0]
  target: {use: reranker, learn: aligned, from: sounds.nbest}
