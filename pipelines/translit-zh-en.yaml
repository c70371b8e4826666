# Chinese spellings of names back into English. The stages are those of translit-en-zh.yaml.
tagline: 1
language: zh
jackknife: 0  # else the names that dev shares with train would cost five more trainings
data:
  names: {corpus: translit-en-zh, columns: [target, word]}
stages:
  word: {use: character-tokenizer}
  aligned: {use: aligner, learn: names.target, max_source: 2, max_target: 7}
  cuts:
    use: crf
    learn: aligned.cuts
    nbest: 2
    features:
      - word[-1..1]
      - word[-1]|word[0]
      - word[0]|word[1]
  chunk: {use: chunks, from: cuts.nbest, context: 2, threshold: 0.001}
  sounds:
    use: sparse-crf
    learn: aligned
    train_on: {cuts.nbest: aligned.cuts}
    candidates: [chunk, chunk.first]
    max_candidates: 32
    passes: 4
    nbest: 20
    features:
      - chunk[0]
      - chunk[0]|chunk.before[0]
      - chunk[0]|chunk.after[0]
      - chunk.after[0]
  target: {use: reranker, learn: aligned, from: sounds.nbest}
