width: 512
