width: 16
lr: 1e-3
