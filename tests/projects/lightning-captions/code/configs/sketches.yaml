resolution: 32
root: corpora/sketches
data:
  target: main.DataModuleFromConfig
  params:
    batch_size: 12
    num_workers: 2
    train:
      target: painter.data.captioned.Captioned
      params:
        root: ${root}
        listing: train.jsonl
        size: ${resolution}
        flip_p: 0.5
    validation:
      target: painter.data.captioned.Captioned
      params:
        root: ${root}
        listing: val.jsonl
        size: ${resolution}
