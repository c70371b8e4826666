# The stages that make and link pairs of entities.
tagline: 1
language: en
data:
  instances: {corpus: starter-relations, provides: {pairs: word}}
stages:
  word: {use: icu-tokenizer}
  tags:
    use: map
    from: word
    default: O
    table: {Maria: B-PER, Okafor: I-PER, Tom: B-PER, Berg: I-PER, Norvik: B-ORG, Bank: I-ORG}
  entities: {use: bilou, from: tags}
  pairs: {use: pairs, from: entities, arguments: {person: PER, organisation: ORG}}
  descriptor:
    use: span-crf
    learn: instances.relation
    anchors: pairs
    features: ['pairs[-1..1]']
    span_features: ['pairs(span..arg1)', 'pairs(span..arg2)', 'length(span)']
  relation: {use: link, from: descriptor, to: pairs.arguments}
