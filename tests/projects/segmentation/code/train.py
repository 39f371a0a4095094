import argparse
import logging
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import nn, optim
from torch.utils.data import DataLoader, random_split
from tqdm import tqdm

from segnet import TinyUNet
from utils.dice import dice
from utils.loading import RoadDataset

try:
    import wandb
except ImportError:
    wandb = None

PHOTOS, MASKS, CHECKPOINTS = Path('./data/photos/'), Path('./data/masks/'), Path('./checkpoints/')


@torch.inference_mode()
def score(net, loader, device):
    net.eval()
    total = 0
    for batch in tqdm(loader, total=len(loader), leave=False):
        truth = batch['mask'].to(device=device, dtype=torch.long)
        assert truth.min() >= 0 and truth.max() < net.n_classes, 'mask index out of range'
        guess = net(batch['image'].to(device)).argmax(dim=1)
        total += dice(*(F.one_hot(m, net.n_classes).permute(0, 3, 1, 2).float() for m in (guess, truth)))
    net.train()
    return total / max(len(loader), 1)


def fit(net, device, args):
    dataset = RoadDataset(PHOTOS, MASKS, args.scale)
    n_val = int(len(dataset) * args.val / 100)
    train_set, val_set = random_split(dataset, [len(dataset) - n_val, n_val],
                                      generator=torch.Generator().manual_seed(0))
    common = dict(batch_size=args.batch_size, num_workers=1)
    train_loader = DataLoader(train_set, shuffle=True, generator=torch.Generator().manual_seed(5), **common)
    val_loader = DataLoader(val_set, drop_last=True, **common)
    run = wandb.init(project='roads', anonymous='must') if wandb else None

    optimizer = optim.RMSprop(net.parameters(), lr=1e-4, foreach=True)
    plateau = optim.lr_scheduler.ReduceLROnPlateau(optimizer, 'max')
    scaler = torch.amp.GradScaler(enabled=args.amp)
    for epoch in range(1, args.epochs + 1):
        with tqdm(total=len(train_set), desc=f'epoch {epoch}') as bar:
            for batch in train_loader:
                images, masks = batch['image'], batch['mask']
                assert images.shape[1] == net.n_channels, f'expected {net.n_channels} channels'
                images = images.to(device=device, dtype=torch.float32, memory_format=torch.channels_last)
                with torch.autocast(device.type, enabled=args.amp):
                    logits = net(images)
                    loss = nn.CrossEntropyLoss()(logits, masks.to(device))
                optimizer.zero_grad(set_to_none=True)
                scaler.scale(loss).backward()
                torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
                scaler.step(optimizer)
                scaler.update()
                bar.update(images.shape[0])
                bar.set_postfix(loss=loss.item())
                if run:
                    run.log({'loss': loss.item()})
        plateau.step(score(net, val_loader, device))
        CHECKPOINTS.mkdir(parents=True, exist_ok=True)
        state = net.state_dict()
        state['mask_values'] = dataset.mask_values
        torch.save(state, str(CHECKPOINTS / f'epoch{epoch}.pth'))


if __name__ == '__main__':
    parser = argparse.ArgumentParser()
    parser.add_argument('--epochs', type=int, default=20)
    parser.add_argument('--batch-size', type=int, default=2)
    parser.add_argument('--scale', type=float, default=0.5)
    parser.add_argument('--val', type=float, default=20.0)
    parser.add_argument('--classes', type=int, default=2)
    parser.add_argument('--amp', action='store_true')
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO)
    device = torch.device('cuda' if torch.cuda.is_available() else 'cpu')
    net = TinyUNet(3, args.classes).to(memory_format=torch.channels_last).to(device=device)
    try:
        fit(net, device, args)
    except torch.cuda.OutOfMemoryError:
        logging.error('out of memory, halving the batch')
        args.batch_size //= 2
        fit(net, device, args)
