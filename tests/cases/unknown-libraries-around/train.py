import sys
from dataclasses import asdict, dataclass

import timm
import timm.optim
import torch
import torchmetrics
import wandb
from timm.utils import AverageMeter, accuracy
from torch.utils.data import DataLoader, random_split
from torchvision import datasets
from torchvision.transforms import v2


@dataclass
class Config:
    arch: str = "resnet10t"
    size: int = 64
    bs: int = 4
    epochs: int = 2


class Worst(torchmetrics.MaxMetric):
    def add(self, loss):
        self.update(loss.detach())


@torch.inference_mode()
def evaluate(model, loader):
    model.eval()
    top1 = AverageMeter()
    for x, y in loader:
        acc1, acc2 = accuracy(model(x.cuda()), y.cuda(), topk=(1, 2))
        top1.update(acc1.item(), len(x))
    return top1.avg


@timm.models.register_model
def my_resnet(pretrained=False, **kwargs):
    return timm.create_model("resnet10t", num_classes=3)


cfg = Config()
if not wandb.login():
    sys.exit("log in first")
tf = v2.Compose([v2.ToImage(), v2.RandomResizedCrop(cfg.size, antialias=True), v2.TrivialAugmentWide(),
                 v2.ToDtype(torch.float32, scale=True), v2.Normalize([.5] * 3, [.25] * 3), v2.RandomErasing(.25)])
full = datasets.ImageFolder("data", tf)
train, val = random_split(full, [8, len(full) - 8], torch.Generator().manual_seed(1))
train_dl, val_dl = DataLoader(train, cfg.bs, True), DataLoader(val, cfg.bs * 2)

model = timm.create_model(cfg.arch, pretrained=False, num_classes=len(full.classes)).cuda()
opt = timm.optim.create_optimizer_v2(model, "adamw", lr=1e-3)
sched = torch.optim.lr_scheduler.OneCycleLR(opt, 1e-3, total_steps=cfg.epochs * len(train_dl))
worst, best = Worst(), -1

with wandb.init(project="cars", config=asdict(cfg)) as run:
    for epoch in range(cfg.epochs):
        model.train()
        for x, y in train_dl:
            loss = torch.nn.functional.cross_entropy(model(x.cuda()), y.cuda())
            assert torch.isfinite(loss), "loss is not finite"
            loss.backward(); opt.step(); opt.zero_grad(); sched.step()
            worst.add(loss)
        acc = evaluate(model, val_dl)
        for group in opt.param_groups:
            print(f"epoch {epoch:02d} lr {group['lr']:.2e} acc {acc:5.1f} worst {worst.compute():.4f}")
        try:
            run.log({"acc": acc, "lr": sched.get_last_lr()[0]})
        except wandb.errors.CommError as e:
            print("offline", e)
        if acc > best:
            best = acc
