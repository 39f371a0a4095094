"""What data code and training loops commonly do with arrays and tensors, each written out in full."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.autograd import Variable


def _scores(*shape):
    """Numbers that only a model knows."""
    return nn.Linear(4, shape[-1])(torch.zeros(*shape[:-1], 4))


def _boxes():
    return np.array([[10, 20, 50, 60], [0, 0, 5, 4], [30, 30, 30, 90]], dtype=np.float32)


def _mask():
    mask = np.zeros((6, 8), np.uint8)
    mask[1:3, 2:5] = 1
    mask[4:, 6:] = 2
    return mask


def _forms(*values):
    return [(tuple(value.shape), str(value.dtype)) for value in values]


def top_k_accuracy():
    target = torch.tensor([1, 0, 6])
    _, guesses = _scores(3, 7).topk(5, 1, True, True)
    hits = guesses.t().eq(target.view(1, -1).expand_as(guesses.t()))
    return _forms(*(hits[:k].reshape(-1).float().sum(0, keepdim=True).mul_(100 / 3) for k in (1, 5)))


def top_k_accuracy_with_view():
    guesses = _scores(3, 7).topk(5, 1, True, True)[1].t()
    return guesses.eq(torch.tensor([1, 0, 6]).view(1, -1).expand_as(guesses))[:5].view(-1)


def running_meter():
    total = count = 0
    for size in (3, 2):
        total += _scores(size, 2).sum()[None][0] * size
        count += size
    return _forms(total / count), len(f"{total.item() / count:.3f}") > 0


def gathers_predictions_for_metrics():
    guesses, truths = [], []
    for _ in range(2):
        guesses.extend(torch.max(_scores(3, 4).data, 1)[1].cpu().numpy())
        truths += torch.tensor([0, 1, 2]).tolist()
    return _forms(np.array(guesses), np.mean(np.array(guesses) == np.array(truths)))


def joins_probabilities_for_metrics():
    parts = [_scores(3, 4).softmax(1).detach().to("cpu").numpy() for _ in range(2)]
    joined = np.concatenate(parts)
    return _forms(
        joined.argmax(1), joined[:, 1], np.argsort(-joined, axis=1)[:, :2], (joined > 0.5).astype(int)
    )


def counts_hits_by_class():
    matrix = torch.zeros(4, 4)
    for truth, guess in zip(torch.tensor([0, 3]).view(-1), _scores(2, 4).argmax(1).view(-1), strict=True):
        matrix[truth.long(), guess.long()] += 1
    return _forms(matrix.diag() / matrix.sum(1))


def mixup():
    images, labels = torch.zeros(4, 3, 9, 9), torch.arange(4)
    share, order = np.random.beta(0.4, 0.4), torch.randperm(4)
    mixed = share * images + (1 - share) * images[order, :]
    scores = _scores(4, 4)
    return _forms(
        mixed, share * F.cross_entropy(scores, labels) + (1 - share) * F.cross_entropy(scores, labels[order])
    )


def cutmix():
    images = torch.zeros(4, 3, 20, 20)
    half = np.int32(20 * np.sqrt(1 - np.random.beta(1, 1))) // 2
    centre = np.random.randint(20)
    low, high = np.clip(centre - half, 0, 20), np.clip(centre + half, 0, 20)
    images[:, :, low:high, low:high] = images.flip(0)[:, :, low:high, low:high]
    return _forms(images)


def smooths_labels():
    logs, target = F.log_softmax(_scores(3, 5), dim=-1), torch.tensor([0, 4, 2])
    spread = torch.full_like(logs, 0.025).scatter_(1, target.data.unsqueeze(1), 0.9)
    picked = -logs.gather(dim=-1, index=target.unsqueeze(1)).squeeze(1)
    return spread, _forms(torch.mean(torch.sum(-spread * logs, dim=-1)), picked)


def focal_loss():
    scores, target = _scores(3, 5), torch.tensor([0, 4, 2])
    each = F.cross_entropy(scores, target, reduction="none")
    return _forms((torch.ones(5)[target] * (1 - torch.exp(-each)) ** 2 * each).mean())


def dice_loss():
    shares = F.softmax(_scores(2, 3, 6, 8), dim=1).float()
    truth = F.one_hot(torch.from_numpy(np.stack([_mask()] * 2)).long(), 3).permute(0, 3, 1, 2).float()
    overlap = 2 * (shares.flatten(0, 1) * truth.flatten(0, 1)).sum(dim=(-1, -2))
    total = shares.flatten(0, 1).sum(dim=(-1, -2)) + truth.flatten(0, 1).sum(dim=(-1, -2))
    return _forms(1 - ((overlap + 1e-6) / (torch.where(total == 0, overlap, total) + 1e-6)).mean())


def confusion_matrix():
    truth = _mask().flatten()
    valid = (truth >= 0) & (truth < 3)
    counts = np.bincount(3 * truth[valid].astype(int) + truth[valid], minlength=9).reshape(3, 3)
    return np.nanmean(np.diag(counts) / (counts.sum(1) + counts.sum(0) - np.diag(counts)))


def adversarial_losses():
    tensor = torch.FloatTensor
    real = Variable(tensor(4, 1).fill_(1.0), requires_grad=False)
    noise = Variable(tensor(np.random.normal(0, 1, (4, 100))))
    label = torch.full((4,), 1.0, dtype=torch.float)
    label.fill_(0)
    verdicts = torch.sigmoid(_scores(4, 1))
    losses = nn.BCELoss()(verdicts, real), nn.BCELoss()(verdicts.view(-1), label)
    return _forms(noise, *losses, nn.MSELoss()(verdicts, torch.tensor(1.0).expand_as(verdicts)))


def contrastive_loss():
    features = F.normalize(_scores(6, 8), dim=1)
    same = torch.eye(6, dtype=torch.bool)
    similarity = (features @ features.T).masked_fill(same, -9e15)
    pairs = similarity[~same].view(6, -1)
    return _forms(
        pairs, F.cross_entropy(similarity / 0.1, torch.arange(6).roll(3)), torch.cdist(features, features)
    )


def noises_for_diffusion():
    kept = torch.cumprod(1 - torch.linspace(1e-4, 0.02, 1000, dtype=torch.float64), dim=0).float()
    before = F.pad(kept[:-1], (1, 0), value=1.0)
    steps = torch.randint(0, 1000, (4,)).long()
    images = torch.zeros(4, 3, 9, 9)
    noisy = kept.sqrt().gather(-1, steps).reshape(4, 1, 1, 1) * images + torch.randn_like(images)
    angles = steps[:, None] * torch.exp(-math.log(10000) * torch.arange(8) / 7)[None, :]
    return _forms(noisy, before[steps], torch.cat((angles.sin(), angles.cos()), dim=-1))


def masks_patches_at_random():
    patches = _scores(2, 16, 8)
    order = torch.argsort(torch.rand(2, 16), dim=1)
    kept = torch.gather(patches, dim=1, index=order[:, :4].unsqueeze(-1).repeat(1, 1, 8))
    return _forms(kept, torch.gather(torch.ones([2, 16]), dim=1, index=torch.argsort(order, dim=1)))


def attends():
    query, key, value = _scores(2, 5, 24).reshape(2, 5, 3, 2, 4).permute(2, 0, 3, 1, 4).unbind(0)
    shares = ((query @ key.transpose(-2, -1)) * 4**-0.5).softmax(dim=-1)
    dropped = (0.9 + torch.rand((2, 1, 1))).floor_()
    return _forms((shares @ value).transpose(1, 2).reshape(2, 5, 8).div(0.9) * dropped)


def converts_boxes():
    boxes = _boxes()
    centred = np.copy(boxes)
    centred[..., :2] = (boxes[..., :2] + boxes[..., 2:]) / 2
    centred[..., 2:] = boxes[..., 2:] - boxes[..., :2]
    centred[:, [0, 2]] /= 100
    np.clip(centred[:, 1::2], 0, 50, out=centred[:, 1::2])
    return centred[(centred[:, 2:] > 0).all(1)], np.hstack((boxes, np.expand_dims([1, 2, 3], axis=1)))


def overlaps_boxes():
    boxes = torch.as_tensor(_boxes()).reshape(-1, 4)
    sides = (torch.min(boxes[:, None, 2:], boxes[:, 2:]) - torch.max(boxes[:, None, :2], boxes[:, :2])).clamp(
        min=0
    )
    left, top, right, bottom = boxes.unbind(-1)
    return sides.prod(2), ((right - left) * (bottom - top)).argsort(descending=True)


def takes_area_of_no_boxes():
    boxes = torch.as_tensor([], dtype=torch.float32)
    return boxes[:, 3] - boxes[:, 1]


def finds_boxes_in_a_mask():
    mask = _mask()
    masks = mask == np.unique(mask)[1:][:, None, None]
    places = [np.where(each) for each in masks]
    boxes = [[np.min(x), np.min(y), np.max(x), np.max(y)] for y, x in places]
    return torch.as_tensor(boxes, dtype=torch.float32), torch.as_tensor(masks, dtype=torch.uint8).sum()


def maps_colours_to_classes():
    colours = np.stack([_mask() * 100] * 3, -1)
    classes = np.zeros(colours.shape[:2], dtype=np.int64)
    for number, colour in enumerate([[0, 0, 0], [100, 100, 100], [200, 200, 200]]):
        classes[(colours == colour).all(-1)] = number
    table = np.zeros(256**3, np.uint8)
    table[(100 * 256 + 100) * 256 + 100] = 1
    wide = colours.astype("int32")
    return classes, table[(wide[..., 0] * 256 + wide[..., 1]) * 256 + wide[..., 2]].max()


def pads_a_batch_of_images():
    images = [torch.ones(1, 2, 3), torch.ones(1, 3, 2)]
    size = tuple(max(sides) for sides in zip(*[image.shape for image in images], strict=True))
    batch = images[0].new(2, *size).fill_(0)
    for image, padded in zip(images, batch, strict=True):
        padded[..., : image.shape[-2], : image.shape[-1]].copy_(image)
    return batch


def numbers_the_labels_of_a_batch():
    labels = [torch.zeros((2, 3)), torch.zeros((0, 3)), torch.zeros((1, 3))]
    for position, each in enumerate(labels):
        each[:, 0] = position
    return torch.cat(labels, 0)


def cuts_out_a_square():
    keep = np.ones((4, 4), np.float32)
    keep[np.clip(-1, 0, 4) : np.clip(2, 0, 4), 1:3] = 0.0
    image = torch.ones(2, 4, 4)
    image *= torch.from_numpy(keep).expand_as(image)
    return image


def normalises_channel_by_channel():
    image = torch.ones(3, 2, 2)
    for channel, mean, deviation in zip(image, (0.5, 0.25, 0), (0.5, 0.5, 2), strict=True):
        channel.sub_(mean).div_(deviation)
    return image


def weighs_classes():
    labels = np.array([0, 0, 1, 2, 2, 2])
    counts = np.array([len(np.where(labels == each)[0]) for each in np.unique(labels)])
    return torch.from_numpy(np.array([(1.0 / counts)[each] for each in labels])).double()


def draws_a_heat_map():
    y, x = np.ogrid[-1:2, -1:2]
    bump = np.exp(-(x * x + y * y) / 2)
    bump[bump < np.finfo(bump.dtype).eps * bump.max()] = 0
    heat = np.zeros((4, 5), dtype=np.float32)
    window = heat[1:4, 2:5]
    np.maximum(window, bump, out=window)
    return heat


def moves_points():
    matrix = np.eye(3)
    matrix[:2, 2] = (5, -1)
    points = np.ones((2, 3))
    points[:, :2] = _boxes()[0].reshape(2, 2)
    return (points @ matrix.T)[:, :2].round().astype(np.int32), np.linalg.inv(matrix).shape
