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
