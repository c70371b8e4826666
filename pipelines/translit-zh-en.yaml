# Chinese spellings of names back into English.
tagline: 1
extends: translit-en-zh
language: zh
data:
  names: {columns: [target, word]}
stages:
  aligned: {max_source: 2, max_target: 7}
  cuts:
    passes: null
    nbest: 2
    features:
      - letter[-1..1]
      - letter[-1]|letter[0]
      - letter[0]|letter[1]
  chunk: {context: 2}
  sounds:
    max_candidates: 32
    passes: 4
    nbest: 20
    features:
      - chunk[0]
      - chunk[0]|chunk.before[0]
      - chunk[0]|chunk.after[0]
      - chunk.after[0]
