tagline: 1
data:
  main: {corpus: starter}
stages:
  pos: {use: hmm, learn: main.pos}
