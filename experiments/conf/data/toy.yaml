# What `koreapas data get toy` writes, in KorWikiTQ's format.
defaults:
  - korwikitq

name: toy
root: data/toy
