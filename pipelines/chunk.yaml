# Chunks, in any language. The input brings POS. To learn from your own corpus:
#   tagline train chunk --train my.txt -o my.tagline
tagline: 1
inputs: [word, pos]
data:
  main: {corpus: conll2000}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form, unit: code_point}
  known: {use: tag-dictionary, learn: main.chunk, from: form.lower}
  chunk_tags:
    use: crf  # or hmm, memm, perceptron, cyclic
    learn: main.chunk
    scheme: bilou
    features:
      - form[0]
      - form.lower[-2..-1]
      - form.lower[1..2]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - known[-1..1]
      - pos[-2..2]
      - pos[-2]|pos[-1]
      - pos[-1]|pos[0]
      - pos[0]|pos[1]
      - pos[1]|pos[2]
      - pos[-2]|pos[-1]|pos[0]
      - pos[-1]|pos[0]|pos[1]
      - pos[0]|pos[1]|pos[2]
  chunk: {use: bilou, from: chunk_tags}
