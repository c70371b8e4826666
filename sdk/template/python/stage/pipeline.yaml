tagline: 1
language: en
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  place: {use: my-plugin}
  chunk_tags:
    use: crf
    learn: main.chunk
    features:
      - word[-1..1]
      - place[0]
  chunk: {use: bilou, from: chunk_tags}
