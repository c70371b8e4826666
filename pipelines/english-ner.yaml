# ner.yaml with what lies outside the corpus: word clusters, word vectors and patterns.
# docs/accuracy.md says how to make the two files, and what each gains.
tagline: 1
language: en
data:
  main: {corpus: uner-en-ewt}
stages:
  word: {use: icu-tokenizer}
  form: {use: word-form, unit: code_point}  # an inflection may be one vowel sign
  known: {use: tag-dictionary, learn: main.ner, from: form.lower}
  clusters: {use: word-clusters, text: [../build-english/text.txt]}
  vectors: {use: word-vectors, file: ../build-english/vectors.txt.gz}
  found:
    use: patterns
    max_tokens: 4
    patterns:
      ADDRESS: '\S+@\S+|(https?://|www\.)\S+'
      HANDLE: '[@#] ?\w+'
      TITLED: '(Mrs?|Ms|Dr|Prof|President)( ?\.)? \p{Lu}\w+'
      FIRM: '(\p{Lu}\w+ )+(, )?(Inc|Corp|Co|Ltd|LLC)\.?'
  draft:  # a quick first pass, so that each mention of a name can help the others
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
      - clusters[-1..1]
      - vectors[0]|form.case[0]
  context: {use: context, from: form.lower, spans: draft.spans}
  ner_tags:
    use: crf  # or hmm, memm, perceptron, cyclic
    learn: main.ner
    scheme: bilou
    recall_bias: 1  # a tagger misses names that it has not seen; 0 favours precision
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
      - clusters[-1..1]
      - clusters[0]|form.case[0]
      - vectors[-1..1]
      - vectors[0]|form.case[0]
      - found[0]
  ner: {use: bilou, from: ner_tags}
