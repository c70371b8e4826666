# English names into Chinese characters, by two CRFs (Qin and Chen 2011) and a reranker.
tagline: 1
language: en
jackknife: 0  # else any name that dev shares with train would cost five more trainings
data:
  names: {corpus: translit-en-zh}
stages:
  word: {use: character-tokenizer, keep_spaces: true}
  letter: {use: name-splitter}
  aligned: {use: aligner, learn: names.target, from: letter, max_source: 7, max_target: 2}
  cuts:
    use: crf
    learn: aligned.cuts
    passes: 6
    nbest: 5
    features:
      - letter[-3..3]
      - letter[-3]|letter[-2]
      - letter[-2]|letter[-1]
      - letter[-1]|letter[0]
      - letter[0]|letter[1]
      - letter[1]|letter[2]
      - letter[2]|letter[3]
      - letter[-3]|letter[-2]|letter[-1]
      - letter[-2]|letter[-1]|letter[0]
      - letter[-1]|letter[0]|letter[1]
      - letter[0]|letter[1]|letter[2]
      - letter[1]|letter[2]|letter[3]
      - letter[-3]|letter[-2]|letter[-1]|letter[0]
      - letter[-2]|letter[-1]|letter[0]|letter[1]
      - letter[-1]|letter[0]|letter[1]|letter[2]
      - letter[0]|letter[1]|letter[2]|letter[3]
      - letter[-3]|letter[-2]|letter[-1]|letter[0]|letter[1]
      - letter[-2]|letter[-1]|letter[0]|letter[1]|letter[2]
      - letter[-1]|letter[0]|letter[1]|letter[2]|letter[3]
      - label[-1]|letter[-1]|letter[0]
  chunk: {use: chunks, from: cuts.nbest, context: 4, threshold: 0.001}
  sounds:
    use: sparse-crf
    learn: aligned
    train_on: {cuts.nbest: aligned.cuts}
    candidates: [chunk, chunk.first]
    nbest: 6
    features:
      - chunk[-1..1]
      - chunk.first[0]
      - chunk.last[0]
      - chunk.after[0]
      - chunk.before[0]
      - chunk[0]|chunk.before[0]
      - chunk[0]|chunk.after[0]
      - chunk[0]|chunk.ends[0]
      - chunk.last[0]|chunk.after[0]
      - chunk[-1]|chunk[0]
      - chunk[0]|chunk[1]
      - chunk.last[-1]|chunk[0]|chunk.first[1]
      - label[-1]|chunk[0]
  target: {use: reranker, learn: aligned, from: sounds.nbest}
