# Raw Devanagari text -> POS and chunks -> entities. See docs/tutorials/hindi-ner.md.
tagline: 1
language: hi
jackknife: 0  # syntax and entities are learnt from different corpora
data:
  syntax: {corpus: hi-shallow}
  entities: {corpus: hi-ilner}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form}  # affixes of whole grapheme clusters
  letters: {use: word-form, unit: code_point}  # an inflection is often one vowel sign
  names:
    use: gazetteer
    lists: {first_name: corpus:hi-gazetteer/names.tsv}
    column: hindi
    cldr_places: place
  clusters: {use: word-clusters}  # learnt from the training text of both corpora
  pos:
    use: crf
    learn: syntax.pos
    features:
      - form[0]
      - letters.prefixes[0]
      - letters.suffixes[-1..1]
      - form.normal[-2..2]
      - form.normal[-1]|form.normal[0]
      - form.normal[0]|form.normal[1]
  chunk_tags:
    use: crf
    learn: syntax.chunk
    features:
      - form.normal[-1..1]
      - pos[-2..2]
      - pos[-1]|pos[0]
      - pos[0]|pos[1]
  chunk: {use: bilou, from: chunk_tags}
  ner_tags:
    use: crf
    learn: entities.ner
    scheme: bilou
    margin: 8  # this and the dropout keep so many features from overfitting
    dropout: 0.35
    features:
      - word[0]
      - form.normal[-2..2]
      - form.brief[-2..2]
      - form.shape[0]
      - form.prefixes[-1..1]
      - form.suffixes[-1..1]
      - letters.prefixes[0]
      - letters.suffixes[0]
      - letters.ngrams[0]
      - names[-1..1]
      - pos[-1..1]
      - pos.marginals[0]
      - chunk_tags[0..1]
      - clusters[-1..1]
      - form.normal[-1]|form.normal[0]
      - form.normal[0]|form.normal[1]
      - form.brief[-1]|form.brief[0]|form.brief[1]
  ner: {use: bilou, from: ner_tags}
