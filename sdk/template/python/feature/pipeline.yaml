tagline: 1
language: en
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  mine: {use: my-plugin, longest: 8}
  pos:
    use: crf
    learn: main.pos
    features:
      - word[-1..1]
      - mine[-1..1]
