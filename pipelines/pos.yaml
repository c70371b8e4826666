# Parts of speech, in any language. To learn from your own corpus:
#   tagline train pos --train my.conllu -o my.tagline
# docs/benchmarks.md says what each stage gains.
tagline: 1
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form, unit: code_point}  # an inflection may be one vowel sign
  quotes: {use: quotes}
  known: {use: tag-dictionary, learn: main.pos, from: form.lower}
  context: {use: context, from: form.lower}
  pos:
    use: crf  # or hmm, memm, perceptron, cyclic
    learn: main.pos
    features:
      - word[0]
      - form[0]
      - quotes[0]
      - form.lower[-2..-1]
      - form.lower[1..2]
      - form.brief[-1]
      - form.brief[1]
      - form.suffixes[-1]
      - form.suffixes[1]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - form.brief[-1]|form.brief[0]|form.brief[1]
      - known[0]
      - known.class[-1..2]
      - known.class[0]|form.case[0]
      - context.case[0]|form.case[0]
      - context.sentence[0]|form.case[0]
