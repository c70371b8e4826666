# The span tagger.
tagline: 1
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form}
  ner:
    use: span-tagger
    learn: main.ner
    features: ['form.lower[-1..1]', 'form.case[-1..1]']
    span_features: ['length(span)', 'form.brief(span)']
