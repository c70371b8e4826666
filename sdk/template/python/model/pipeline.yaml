tagline: 1
language: en
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  pos: {use: my-plugin, learn: main.pos}
