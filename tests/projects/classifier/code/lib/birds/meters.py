import torch
import torch.distributed as dist


class Meter:
    def __init__(self, name, fmt=":.3f"):
        self.name, self.fmt = name, fmt
        self.total = self.count = self.mean = 0

    def add(self, value, n=1):
        self.total += value * n
        self.count += n
        self.mean = self.total / self.count

    def sync(self, device):
        both = torch.tensor([self.total, self.count], dtype=torch.float32, device=device)
        dist.all_reduce(both, dist.ReduceOp.SUM)
        self.total, self.count = both.tolist()
        self.mean = self.total / self.count

    def __str__(self):
        return ("{name} {mean" + self.fmt + "}").format(**vars(self))


@torch.no_grad()
def hits(logits, target, ks=(1, 2)):
    top = logits.topk(max(ks), 1, True, True)[1].t()
    right = top.eq(target.view(1, -1).expand_as(top))
    return [right[:k].reshape(-1).float().sum(0, keepdim=True).mul_(100.0 / target.size(0)) for k in ks]
