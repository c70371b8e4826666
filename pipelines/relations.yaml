# Raw English text -> entities -> (person, descriptor, organisation).
tagline: 1
extends: english
data:
  nyt:
    corpus: reldesc-nyt  # already one instance for each pair
    provides: {pairs: word, pairs.coarse: pos, pairs.chunk_tags: chunk}
stages:
  report: null
  coarse:  # the relation corpus's parts of speech
    use: map
    from: pos
    default: OTHER
    table: {
      NN: N, NNS: N, NNP: N, NNPS: N, PRP: PRP, WP: PRP, PRP$: PRP$, WP$: PRP$,
      VB: V, VBD: V, VBG: V, VBN: V, VBP: V, VBZ: V, MD: V,
      JJ: ADJ, JJR: ADJ, JJS: ADJ, CD: ADJ, RB: ADV, RBR: ADV, RBS: ADV, RP: ADV, WRB: ADV,
      DT: DET, PDT: DET, WDT: DET, POS: DET, IN: PREP, TO: PREP, CC: CONJ,
      ",": ",", ".": ".", ":": ":", "$": "$", "(": -LRB-, ")": -RRB-}
  pairs:
    use: pairs
    from: ner
    arguments: {person: PER, organisation: ORG}
    words: form.lower
    carry: [coarse, chunk_tags]
  descriptor:
    use: span-crf
    learn: nyt.relation
    anchors: pairs
    recall_bias: 0.6
    features:
      - pairs[-1..1]
      - pairs.coarse[-1..1]
      - pairs.chunk_tags[0..1]
    span_features:
      - pairs(span..arg1)
      - pairs(span..arg2)
      - pairs.coarse(span..arg1)
      - pairs.coarse(span..arg2)
      - pairs.chunk_tags(span..arg1)
      - pairs.chunk_tags(span..arg2)
      - length(span..arg1)
      - length(span..arg2)
      - pairs(span..arg1)|pairs(span..arg2)
      - pairs(span..arg1)|pairs.coarse(span..arg2)
      - pairs.coarse(span..arg1)|pairs(span..arg2)
      - pairs.coarse(span..arg1)|pairs.coarse(span..arg2)
      - length(span..arg1)|length(span..arg2)
      - pairs(before)|pairs(after)
      - pairs.coarse(before)|pairs.coarse(after)
      - pairs.coarse(span)
      - pairs.chunk_tags(first)|pairs.chunk_tags(after)
  relation: {use: link, from: descriptor, to: pairs.arguments}
