import os
import shutil
import time

import torch

from .meters import Meter, hits


def run_epoch(loader, model, criterion, optimizer, epoch, device):
    losses, top1, clock = Meter("loss", ":.4e"), Meter("top1", ":6.2f"), Meter("s/it")
    model.train()
    tick = time.time()
    for i, (x, y) in enumerate(loader):
        x, y = x.to(device, non_blocking=True), y.to(device, non_blocking=True)
        out = model(x)
        loss = criterion(out, y)
        losses.add(loss.item(), x.size(0))
        top1.add(hits(out, y)[0][0], x.size(0))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        clock.add(time.time() - tick)
        tick = time.time()
        if i % 10 == 0:
            print("[%d][%d/%d]" % (epoch, i, len(loader)), *map(str, (losses, top1, clock)), sep="\t")


def evaluate(loader, model, device, args):
    top1 = Meter("top1")
    model.eval()
    with torch.no_grad():
        for x, y in loader:
            top1.add(hits(model(x.to(device)), y.to(device))[0].item(), len(x))
    if args.distributed:
        top1.sync(device)
    return top1.mean


def save(state, is_best, folder):
    if not os.path.exists(folder):
        os.makedirs(folder)
    torch.save(state, os.path.join(folder, "last.pth"))
    if is_best:
        shutil.copyfile(os.path.join(folder, "last.pth"), os.path.join(folder, "best.pth"))
