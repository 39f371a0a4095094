# leaf disease baseline
defaults: &defaults
  size: 32
  workers: 0
data:
  <<: *defaults
  root: ./data
  csv: labels.csv
  batch_size: 4
model:
  widths: [8,
  16]
  num_classes: 3
optim: {lr: 1e-3, epochs: 5}
