# Raw English text -> POS and chunks learnt from news -> entities learnt from the web.
tagline: 1
extends: starter
data:
  main: null
  wsj: {corpus: conll2000}
  web: {corpus: uner-en-ewt}
stages:
  rare: {fit: wsj}
  names: {lists: null, cldr_places: place}
  pos: {learn: wsj.pos}
  chunk_tags: {learn: wsj.chunk}
  ner_tags: {learn: web.ner}
