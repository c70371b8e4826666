# Short strings whose every token belongs to a field, such as addresses, names and citations:
#   tagline train fields --train my.txt -o my.tagline
tagline: 1
data:
  main: {corpus: starter-addresses}
stages:
  word: {use: icu-tokenizer, sequences: texts}
  form: {use: word-form, unit: code_point}
  label:
    use: crf
    learn: main.label
    scheme: bilou  # a field's first and last words are learnt apart
    plain_labels: true
    features:
      - form[0]
      - form.normal[-1]
      - form.normal[1]
      - form.brief[-2..-1]
      - form.brief[1..2]
  fields: {use: bilou, from: label.spans}
