# The stages for a treebank, and a CRF over the parts of its labels.
tagline: 1
jackknife: 0
data:
  main: {corpus: starter-treebank}
stages:
  word: {use: learnt-tokenizer}
  form: {use: word-form}
  tags:
    use: crf
    learn: [main.pos, main.xpos, main.feats]
    max_candidates: 8
    features: ['form[0]', 'form.lower[-1..1]']
  pos: {use: column, from: tags}
  feats: {use: column, from: tags}
  lemma: {use: lemmatizer, learn: main.lemma, tags: tags}
