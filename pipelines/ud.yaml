# A treebank in CoNLL-U, in any language: from raw text to words, tags, features and lemmas.
#   tagline train ud --train my.conllu -o my.tagline
tagline: 1
data:
  main: {corpus: starter-treebank}
stages:
  word: {use: learnt-tokenizer}
  form: {use: word-form, unit: code_point}
  quotes: {use: quotes}
  known: {use: tag-dictionary, learn: main.pos, from: form.lower}
  analyses: {use: tag-dictionary, learn: [main.pos, main.xpos, main.feats], from: form.lower}
  context: {use: context, from: form.lower}
  tags:  # one label for all three columns, so that they agree
    use: crf
    learn: [main.pos, main.xpos, main.feats]
    prune: 0.06  # costs 0.1, for a model that is a quarter smaller
    features:
      - form[0]
      - form.ngrams[0]
      - form.case[0]|form.suffixes[0]
      - quotes[0]
      - form.lower[-2..-1]
      - form.lower[1..2]
      - form.suffixes[-1]
      - form.suffixes[1]
      - form.lower[-1]|form.lower[0]
      - form.lower[0]|form.lower[1]
      - form.brief[-1]|form.brief[0]|form.brief[1]
      - known.class[-1..2]
      - known.class[0]|form.case[0]
      - known.class[-2]|known.class[-1]
      - known.class[-1]|known.class[0]
      - known.class[0]|known.class[1]
      - known.class[1]|known.class[2]
      - analyses.class[0]
      - context.case[0]|form.case[0]
      - context.sentence[0]|form.case[0]
  pos: {use: column, from: tags}
  xpos: {use: column, from: tags}
  feats: {use: column, from: tags}
  lemma:
    use: lemmatizer
    learn: main.lemma
    tags: tags
    # Predicted tags would gain 0.15, and train the tagger five more times.
    train_on: {tags: [main.pos, main.xpos, main.feats]}
