import logging
import os
import sys

import torch
import torch.nn.functional as F
import yaml

HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, HERE)
from leaves import Net, make_loader

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
log = logging.getLogger(__name__)


class Cfg(dict):
    def __getattr__(self, k):
        v = self[k]
        return Cfg(v) if isinstance(v, dict) else v


with open(os.path.join(HERE, "configs", "base.yaml")) as f:
    cfg = Cfg(yaml.safe_load(f))
log.info("config:\n%s", yaml.dump(dict(cfg)))

loader = make_loader(**cfg.data)
net = Net(**cfg.model)
log.info("%.2fk parameters", sum(p.numel() for p in net.parameters() if p.requires_grad) / 1e3)
opt = torch.optim.AdamW(net.parameters(), lr=float(cfg.optim.lr))

for ep in range(1, cfg.optim.epochs + 1):
    for it, (x, y) in enumerate(loader):
        loss = F.cross_entropy(net(x), y)
        opt.zero_grad(set_to_none=True)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        opt.step()
        if it % 10 == 0:
            log.info("ep %d it %d loss %.3f", ep, it, loss.item())
