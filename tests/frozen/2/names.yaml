# The stages that transliterate.
tagline: 1
jackknife: 0
data:
  names: {corpus: starter-names}
stages:
  word: {use: character-tokenizer, keep_spaces: true}
  letter: {use: name-splitter}
  aligned: {use: aligner, learn: names.target, from: letter}
  cuts: {use: crf, learn: aligned.cuts, nbest: 3, features: ['letter[-1..1]', 'letter[0]|letter[1]']}
  chunk: {use: chunks, from: cuts.nbest}
  sounds:
    use: sparse-crf
    learn: aligned
    train_on: {cuts.nbest: aligned.cuts}
    candidates: [chunk, chunk.first]
    nbest: 3
    features: ['chunk[0]', 'label[-1]|chunk.last[0]']
  target: {use: reranker, learn: aligned, from: sounds.nbest, order: 2}
