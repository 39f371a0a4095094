resolution: 256
model:
  base_learning_rate: 4.5e-6
  target: painter.autoencoder.Autoencoder
  params:
    image_key: image
    widths: [8, 16]
    loss:
      target: torch.nn.L1Loss
trainer:
  max_epochs: 500
  accumulate_grad_batches: 2
  logger: false
