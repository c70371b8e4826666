# Every tagger, and every stage that gives them features.
tagline: 1
language: en
jackknife: 2
data:
  main: {corpus: starter}
stages:
  word: {use: icu-tokenizer, split_hyphens: false}
  form: {use: word-form}
  rare: {use: rare-word}
  quotes: {use: quotes}
  names: {use: gazetteer, lists: {place: places.txt}}
  dates: {use: patterns, patterns: {DAY: '\p{Lu}\w+day'}}
  clusters: {use: word-clusters}
  vectors: {use: word-vectors, file: vectors.txt}
  known: {use: tag-dictionary, learn: main.pos, from: form.lower}
  by_hmm: {use: hmm, learn: main.pos}
  by_memm:
    use: memm
    learn: main.pos
    prune: 0.5
    tag_dictionary: 5
    features: ['known.class[0]', 'quotes[0]']
  by_cyclic: {use: cyclic, learn: main.pos, prune: 0.5, features: ['known[0]', 'form.case[0]']}
  by_averaging:
    use: perceptron
    learn: main.chunk
    features: ['by_hmm[-1..1]', 'by_hmm[-1]|by_hmm[0]', 'label[-1]|form.case[0]']
  by_voting:
    use: perceptron
    learn: main.chunk
    vote: true
    voters: 3
    features: ['by_hmm[-1..1]']
  by_induction:
    use: crf
    learn: main.chunk
    induce: 200
    feature_names: true
    features: ['by_hmm[-1..1]', 'form.lower[0]']
  draft:
    use: crf
    learn: main.ner
    algorithm: lbfgs
    l1: 0.3
    l2: 0.1
    quantise: false
    features: ['rare[0]', 'form[0]', 'word[any -2..-1]={in,to}']
  context: {use: context, from: form.lower, spans: draft.spans}
  ner_tags:
    use: crf
    learn: main.ner
    scheme: bilou
    prune: 0.1
    hidden: ['vectors[-1..1]']
    hidden_units: 8
    features:
      - form.case[-1..1]
      - names[0]
      - dates[0]
      - clusters[-1..0]
      - vectors[-1]
      - by_hmm.marginals[0]
      - context.case[0]|context.sentence[0]
      - context[0]
      - context.types[0]
  ner: {use: bilou, from: ner_tags}
  report: {use: evaluator}
