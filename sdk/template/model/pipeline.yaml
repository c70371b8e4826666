tagline: 1
language: en
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form}
  pos:
    use: my-plugin
    learn: main.pos
    features:
      - word[-1..1]
      - form[0]
