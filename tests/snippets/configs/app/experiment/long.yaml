# @package _global_
defaults:
  - /data@extra: base
  - override /model: large
seed: 4
data:
  batch_size: 2
