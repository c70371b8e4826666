# Nested entities, with a pretrained encoder's help: more accurate than nested, and far slower.
#   pip install 'tagline[transformers]'
#   tagline train nested-transformer --train my-folder -o my.tagline
tagline: 1
extends: nested
stages:
  encoder: {use: transformer, norm: 12}  # `model:` takes another encoder's name or folder
  ner:
    features+: ["encoder[-1..1]"]
    hidden: ["encoder[-1..1]"]
    dropout: 0.5
