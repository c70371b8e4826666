# Every example plugin at once:
#   tagline train pipeline.yaml -o examples.tagline --plugin-path build/plugins
tagline: 1
language: en
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form}
  respect: {use: honorific, suffix: ji}
  seen: {use: seen-before}
  digit: {use: has-digit}
  ner_tags:
    use: recall-crf
    learn: main.ner
    scheme: bilou
    features:
      - word[-1..1]
      - form[0]
      - respect[0]
      - seen[0]|form.brief[0]
      - digit[-1..1]
  ner: {use: bilou, from: ner_tags}
