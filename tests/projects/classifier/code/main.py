import argparse
import os
import random
import sys
import warnings

sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "lib"))

import torch
import torch.backends.cudnn as cudnn
import torch.distributed as dist
import torch.multiprocessing as mp
import torch.nn as nn
import torchvision.models as zoo

from birds.data import make_loaders
from birds.engine import evaluate, run_epoch, save

ARCHS = sorted(k for k, v in zoo.__dict__.items() if k.islower() and not k.startswith("_") and callable(v))

p = argparse.ArgumentParser(description="bird classifier")
p.add_argument("data", nargs="?", default="datasets/birds")
p.add_argument("-a", "--arch", default="resnet50", choices=ARCHS)
p.add_argument("-b", "--batch-size", type=int, default=256)
p.add_argument("-j", "--workers", type=int, default=2)
p.add_argument("--epochs", type=int, default=90)
p.add_argument("--lr", type=float, default=0.01)
p.add_argument("--size", type=int, default=224)
p.add_argument("--seed", type=int)
p.add_argument("--resume", default="runs/last.pth")
p.add_argument("--out", default="runs")
p.add_argument("--world-size", type=int, default=-1)
p.add_argument("--rank", type=int, default=-1)
p.add_argument("--dist-url", default="file://" + os.path.abspath("rendezvous"))
p.add_argument("--spawn", action="store_true", help="one process per GPU")


def worker(gpu, per_node, args):
    cuda = torch.cuda.is_available()
    if args.distributed:
        if args.spawn:
            args.rank = args.rank * per_node + gpu
        dist.init_process_group("nccl" if cuda else "gloo", init_method=args.dist_url,
                                world_size=args.world_size, rank=args.rank)
        args.batch_size = int(args.batch_size / per_node)
    device = torch.device("cuda:%d" % gpu if cuda else "cpu")

    train_loader, val_loader, classes = make_loaders(args)

    print("=> creating '{}'".format(args.arch))
    model = zoo.__dict__[args.arch]()
    model.fc = nn.Linear(model.fc.in_features, len(classes))
    print("%.1fM parameters" % (sum(q.numel() for q in model.parameters() if q.requires_grad) / 1e6))
    model.to(device)
    if args.distributed:
        model = nn.parallel.DistributedDataParallel(model, device_ids=[gpu] if cuda else None)

    criterion = nn.CrossEntropyLoss(label_smoothing=0.1).to(device)
    optimizer = torch.optim.SGD(model.parameters(), args.lr, momentum=0.9)
    schedule = torch.optim.lr_scheduler.StepLR(optimizer, 30)

    first, best = 0, 0
    if os.path.isfile(args.resume):
        state = torch.load(args.resume, map_location="cpu")
        first, best = state["epoch"], state["best"]
        model.load_state_dict(state["model"])

    for epoch in range(first, args.epochs):
        if args.distributed:
            train_loader.sampler.set_epoch(epoch)
        run_epoch(train_loader, model, criterion, optimizer, epoch, device)
        top1 = evaluate(val_loader, model, device, args)
        schedule.step()
        improved, best = top1 > best, max(top1, best)
        if not args.distributed or dist.get_rank() == 0:
            save({"epoch": epoch + 1, "best": best, "model": model.state_dict()}, improved, args.out)

    print("finished at epoch", torch.load(args.resume)["epoch"])
    if args.distributed:
        dist.destroy_process_group()


def main():
    args = p.parse_args()
    if args.seed is not None:
        random.seed(args.seed)
        torch.manual_seed(args.seed)
        cudnn.deterministic = True
        warnings.warn("deterministic mode is slow")
    if args.dist_url == "env://" and args.world_size == -1:
        args.world_size = int(os.environ["WORLD_SIZE"])
    args.distributed = args.world_size > 0 or args.spawn
    per_node = max(1, torch.cuda.device_count())
    if args.spawn:
        args.world_size *= per_node
        mp.spawn(worker, nprocs=per_node, args=(per_node, args))
    else:
        worker(0, per_node, args)


if __name__ == "__main__":
    main()
