import torch


def dice(a, b, eps=1e-6):
    assert a.size() == b.size()
    both = 2 * (a * b).sum(dim=(-1, -2))
    either = a.sum(dim=(-1, -2)) + b.sum(dim=(-1, -2))
    return ((both + eps) / (torch.where(either == 0, both, either) + eps)).mean()
