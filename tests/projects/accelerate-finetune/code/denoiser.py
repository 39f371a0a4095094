import torch.nn as nn


class Denoiser(nn.Module):
    def __init__(self, vocabulary=64, width=8):
        super().__init__()
        self.words = nn.Embedding(vocabulary, width)
        self.enter = nn.Conv2d(3, width, 3, padding=1)
        self.leave = nn.Sequential(nn.GroupNorm(2, width), nn.SiLU(), nn.Conv2d(width, 3, 3, padding=1))

    def forward(self, noisy, input_ids):
        prompt = self.words(input_ids).mean(dim=1)
        return self.leave(self.enter(noisy) + prompt[:, :, None, None])
