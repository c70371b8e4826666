# Romanised Hindi into Devanagari.
tagline: 1
extends: translit-en-zh
data:
  names: {corpus: translit-en-hi-dakshina}
stages:
  aligned: {max_source: 3, max_target: 3, penalty: 3}
  cuts:
    features:
      - letter[-3..3]
      - letter[-3]|letter[-2]
      - letter[-2]|letter[-1]
      - letter[-1]|letter[0]
      - letter[0]|letter[1]
      - letter[1]|letter[2]
      - letter[2]|letter[3]
      - letter[-3]|letter[-2]|letter[-1]
      - letter[-2]|letter[-1]|letter[0]
      - letter[-1]|letter[0]|letter[1]
      - letter[0]|letter[1]|letter[2]
      - letter[1]|letter[2]|letter[3]
      - letter[-3]|letter[-2]|letter[-1]|letter[0]
      - letter[-2]|letter[-1]|letter[0]|letter[1]
      - letter[-1]|letter[0]|letter[1]|letter[2]
      - letter[0]|letter[1]|letter[2]|letter[3]
      - label[-1]|letter[-1]|letter[0]
  sounds:
    prune: 0.1
    features:
      - chunk[-1..1]
      - chunk.last[0]
      - chunk.after[0]
      - chunk.before[0]
      - chunk[0]|chunk.before[0]
      - chunk[0]|chunk.after[0]
      - chunk.last[0]|chunk.after[0]
      - chunk[-1]|chunk[0]
      - chunk[0]|chunk[1]
      - chunk.last[-1]|chunk[0]|chunk.first[1]
      - label[-1]|chunk[0]
