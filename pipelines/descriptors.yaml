# Finds the words that state how arg1 relates to arg2, in instances that come with POS and chunks.
tagline: 1
language: en
inputs: [word, pos, chunk]
data:
  main: {corpus: reldesc-nyt}
stages:
  relation:
    use: span-crf
    learn: main.relation
    recall_bias: 0.6
    features:
      - word[-1..1]
      - pos[-1..1]
      - chunk[0..1]
    span_features:
      - word(span..arg1)
      - word(span..arg2)
      - pos(span..arg1)
      - pos(span..arg2)
      - chunk(span..arg1)
      - chunk(span..arg2)
      - length(span..arg1)
      - length(span..arg2)
      - word(span..arg1)|word(span..arg2)
      - word(span..arg1)|pos(span..arg2)
      - pos(span..arg1)|word(span..arg2)
      - pos(span..arg1)|pos(span..arg2)
      - length(span..arg1)|length(span..arg2)
      - word(before)|word(after)
      - pos(before)|pos(after)
      - pos(span)
      - chunk(first)|chunk(after)
