# Short strings whose every token belongs to a field, such as addresses, names and citations:
#   tagline train fields --train my.txt -o my.tagline
tagline: 1
jackknife: 10  # such corpora are small, and the HMM is quick
data:
  main: {corpus: starter-addresses}
stages:
  word: {use: icu-tokenizer, sequences: texts}
  form: {use: word-form}
  # People write such strings in any case, with or without commas and periods.
  bare: {use: word-form, from: form.bare}
  lower: {use: word-form, from: bare.lower, unit: code_point, affix_length: 3}
  ends: {use: word-form, from: bare.lower, unit: code_point, affix_length: 1}
  # Counting learns the order of fields from fewer examples than a CRF needs.
  draft: {use: hmm, learn: main.label, from: bare.normal}
  label:
    use: crf
    learn: main.label
    scheme: bilou  # a field's first and last words are learnt apart
    plain_labels: true
    margin: 0  # a margin costs over a point on 50 strings
    features:
      - bare.normal[-1..1]
      - form.tail[-1..0]
      - draft.marginals[0]
      - lower[0]
      - lower.brief[-2..2]
      - bare.shape[0]
      - ends.prefixes[0]|ends.suffixes[0]  # "Rd" and "Road" share these
  fields: {use: bilou, from: label.spans}
