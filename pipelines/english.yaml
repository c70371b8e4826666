# Raw English text -> POS and chunks learnt from news -> entities learnt from the web.
tagline: 1
language: en
data:
  wsj: {corpus: conll2000}
  web: {corpus: uner-en-ewt}
stages:
  word: {use: icu-tokenizer, split_hyphens: false}  # as the POS corpus has it
  rare: {use: rare-word, fit: wsj}
  names: {use: gazetteer, cldr_places: place}
  form: {use: word-form}
  quotes: {use: quotes}
  pos:
    use: crf
    learn: wsj.pos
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
    learn: wsj.chunk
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
    learn: web.ner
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
