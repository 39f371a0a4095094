size: 32
batch_size: 8
