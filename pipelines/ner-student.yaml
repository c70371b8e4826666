# Named entities, with pretrained vectors: more accurate than ner, over half as fast, and the recipe to
# distil a teacher into. Only training needs Python, and with a `file` of vectors nothing does.
#   pip install 'tagline[transformers]'
#   tagline train ner-student --train my.txt -o my.tagline
tagline: 1
extends: ner
stages:
  vectors:
    use: word-vectors
    model: google-bert/bert-base-multilingual-cased  # or another encoder; a `file` takes its place
    max_dimensions: 128
  draft:
    features+: ["vectors[0]"]
    prune: 0.2  # a teacher's labels bring millions of small weights
  ner_tags:
    prune: 0.06
    recall_bias: 0.75
    features+: ["vectors[-1..1]"]
    hidden: ["vectors[-2..2]", "form.brief[-2..2]"]
    hidden_units: 64
