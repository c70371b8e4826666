# Named entities, in any language. To learn from your own corpus:
#   tagline train pipelines/ner.yaml -o my.tagline --set 'data.main={train: my.txt, columns: [word, ner]}'
tagline: 1
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form}
  ner_tags:
    use: crf  # or hmm, memm, perceptron, cyclic
    learn: main.ner
    scheme: bilou
    features:
      - word[0]
      - form[-1..1]
      - form.lower[-2]
      - form.lower[2]
      - form.brief[-2]
      - form.brief[2]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - form.brief[-1]|form.brief[0]
      - form.brief[0]|form.brief[1]
      - form.brief[-1]|form.brief[0]|form.brief[1]
  ner: {use: bilou, from: ner_tags}
