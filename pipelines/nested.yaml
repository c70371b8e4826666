# Entities that may lie inside one another, in any language. To learn from a folder of brat's files:
#   tagline train nested --train my-folder -o my.tagline
tagline: 1
extends: ner  # for its word features, and its first pass over the outermost spans
stages:
  ner_tags: null
  ner:
    use: span-tagger
    learn: main.ner
    features:
      - word[0]
      - form[0]
      - form.ngrams[0]
      - form.stem[-1..1]
      - form.normal[-1]
      - form.normal[1]
      - form.normal[any -4..-1]
      - form.normal[any 1..4]
      - form.normal[-2]|form.normal[-1]
      - form.normal[1]|form.normal[2]
      - form.normal[-1]|form.brief[0]
      - form.brief[0]|form.normal[1]
      - form.stem[-1]|form.stem[0]
      - form.stem[0]|form.stem[1]
      - form.brief[-2..-1]
      - form.brief[1..2]
      - form.brief[-1]|form.brief[0]
      - form.brief[0]|form.brief[1]
      - form.brief[-1]|form.brief[0]|form.brief[1]
      - known[-1..1]
      - known[0]|form.case[0]
      - context.types[0]
    span_features:
      - length(span)
      - form.lower(span)
      - form.stem(span)
      - form.brief(span)
      - form.stem(first)|form.brief(last)
      - form.brief(first)|form.stem(last)
      - form.stem(first)|form.stem(last)
      - form.lower(before)|form.lower(after)
      - form.brief(before)|form.brief(span)|form.brief(after)
      - form.stem(before)|form.brief(span)
      - form.brief(span)|form.stem(after)
      - draft.spans(span)
