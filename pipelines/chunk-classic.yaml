# Chunking with the 19 templates that CRF++ and CRFsuite use for CoNLL-2000. The input brings POS.
tagline: 1
language: en
inputs: [word, pos]
data:
  main: {corpus: conll2000}
stages:
  chunk_tags:
    use: crf
    learn: main.chunk
    speed: 3  # with no dropout, this scores as well held out as the defaults do
    dropout: 0
    prune: 0.12  # halves the model, for less than 0.1 of F1
    features:
      - word[-2..2]
      - word[-1]|word[0]
      - word[0]|word[1]
      - pos[-2..2]
      - pos[-2]|pos[-1]
      - pos[-1]|pos[0]
      - pos[0]|pos[1]
      - pos[1]|pos[2]
      - pos[-2]|pos[-1]|pos[0]
      - pos[-1]|pos[0]|pos[1]
      - pos[0]|pos[1]|pos[2]
  chunk: {use: bilou, from: chunk_tags}
