seed_everything: 3
model:
  head:
    class_path: torch.nn.Linear
    init_args: { in_features: 2, out_features: 5 }
data:
  size: 8
  root: pets
trainer:
  max_epochs: 2
  logger: false
