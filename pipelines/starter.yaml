# Raw text -> POS -> chunks -> entities, on the small corpus that comes with tagline.
tagline: 1
language: en
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer, split_hyphens: false}  # as the POS corpus has it
  rare: {use: rare-word}
  names:
    use: gazetteer
    lists:
      place: ../corpora/starter/places.txt
      first_name: ../corpora/starter/first-names.txt
      organisation: ../corpora/starter/organisation-words.txt
  form: {use: word-form}
  quotes: {use: quotes}
  pos:
    use: crf
    learn: main.pos
    features:
      - word[0]
      - rare[0]
      - form[0]
      - quotes[0]
      - form.lower[-2..-1]
      - form.lower[1..2]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - form.lower[-1]={have,to,be}
  chunk_tags:
    use: crf
    learn: main.chunk
    features:
      - form.lower[-2..2]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - form.suffixes[0]
      - pos[-2..2]
      - pos[-1]|pos[0]
      - pos[0]|pos[1]
      - pos[-2]|pos[-1]|pos[0]
      - pos[-1]|pos[0]|pos[1]
      - pos[0]|pos[1]|pos[2]
  chunk: {use: bilou, from: chunk_tags}
  ner_tags:
    use: crf
    learn: main.ner
    scheme: bilou
    features:
      - form[0]
      - form.lower[-2..-1]
      - form.lower[1..2]
      - form.brief[-1]|form.brief[0]
      - form.brief[0]|form.brief[1]
      - names[-1..1]
      - pos[-1..1]
      - chunk_tags[0]
  ner: {use: bilou, from: ner_tags}
  report: {use: evaluator}
