# Named entities, in any language. To learn from your own corpus:
#   tagline train ner --train my.txt -o my.tagline
# docs/benchmarks.md says what each stage gains.
tagline: 1
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form, unit: code_point}  # an inflection may be one vowel sign
  known: {use: tag-dictionary, learn: main.ner, from: form.lower}
  draft:  # a quick first pass, so that each mention of an entity can help the others
    use: crf
    learn: main.ner
    scheme: bilou
    passes: 3
    recall_bias: 0.5
    features:
      - word[0]
      - form[0]
      - form.normal[-1]
      - form.normal[1]
      - form.brief[-2..-1]
      - form.brief[1..2]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - form.brief[-1]|form.brief[0]
      - form.brief[0]|form.brief[1]
      - form.brief[-1]|form.brief[0]|form.brief[1]
  context: {use: context, from: form.lower, spans: draft.spans}
  ner_tags:
    use: crf  # or hmm, memm, perceptron, cyclic
    learn: main.ner
    scheme: bilou
    recall_bias: 1  # a tagger misses entities that it has not seen; 0 favours precision
    features:
      - word[0]
      - form[0]
      - form.normal[-1]
      - form.normal[1]
      - form.normal[any -4..-1]
      - form.normal[any 1..4]
      - form.normal[-2]|form.normal[-1]
      - form.normal[1]|form.normal[2]
      - form.normal[-1]|form.brief[0]
      - form.brief[0]|form.normal[1]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - form.brief[-2..-1]
      - form.brief[1..2]
      - form.brief[-1]|form.brief[0]
      - form.brief[0]|form.brief[1]
      - form.brief[-1]|form.brief[0]|form.brief[1]
      - known[-1..1]
      - known[0]|form.case[0]
      - context.types[0]
  ner: {use: bilou, from: ner_tags}
