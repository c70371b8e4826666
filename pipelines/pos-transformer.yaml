# Parts of speech, with a pretrained encoder's help: more accurate than pos, and far slower.
#   pip install 'tagline[transformers]'
#   tagline train pos-transformer --train my.conllu -o my.tagline
tagline: 1
extends: pos
stages:
  encoder: {use: transformer}  # `model:` takes another encoder's name or folder
  pos:
    features+: ["encoder[-1..1]"]
