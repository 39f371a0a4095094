defaults:
  - base
path: ${root}/train
size: 224
