# Named entities, with a pretrained encoder's help: more accurate than ner, and far slower.
#   pip install 'tagline[transformers]'
#   tagline train ner-transformer --train my.txt -o my.tagline
tagline: 1
extends: ner
stages:
  encoder: {use: transformer, norm: 8}  # `model:` takes another encoder's name or folder
  ner_tags:
    features+: ["encoder[-1..1]"]
    dropout: 0.5
    recall_bias: 1.5
