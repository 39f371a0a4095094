"""Lines from Datasets, transforms, collate functions and training steps: most sound, some with a usual slip.

None is dropped because we miss it: one that we cannot answer is listed in `inexact.json`.
"""

# A program is one line, however long.
# ruff: noqa: E501

import os
import runpy

import numpy as np
import torch

_HERE = os.path.dirname(__file__)
_snippets = runpy.run_path(os.path.join(_HERE, "_expressions.py"))["snippets"]
_NAMES = runpy.run_path(os.path.join(_HERE, "hard_probes.py"))["_NAMES"] | {
    "mask": lambda: (np.arange(480).reshape(20, 24) // 100 % 3).astype(np.uint8),
    "boxes": lambda: torch.tensor([[1.0, 2.0, 9.0, 8.0], [4.0, 4.0, 20.0, 16.0]]),
}

_SAMPLES = """
torch.from_numpy(img()[:, :, ::-1].transpose(2, 0, 1).copy()).float().div(255)
torch.from_numpy(np.ascontiguousarray(img().transpose((2, 0, 1))[::-1]))
torch.from_numpy(np.fliplr(img()))  |  torch.as_tensor(np.rot90(mask(), 2), dtype=torch.long)
(img().astype(np.float32) / 255 - np.array([0.485, 0.456, 0.406])) / np.array([0.229, 0.224, 0.225])
(img().transpose(2, 0, 1) - np.array([0.485, 0.456, 0.406])) / 0.2
np.repeat(mask()[..., None], 3, -1)  |  np.stack([mask() == c for c in range(3)], axis=-1).astype('float')
np.eye(3, dtype='uint8')[mask()]  |  np.all(img() == (0, 0, 0), axis=-1)
np.all(mask() == (0, 0, 0), axis=-1)
m = mask(); ids = np.unique(m)[1:]; torch.as_tensor(m == ids[:, None, None], dtype=torch.uint8)
ys, xs = np.where(mask() == 1); [int(xs.min()), int(ys.min()), int(xs.max()), int(ys.max())]
ys, xs = np.where(mask() == 7); xs.min()  |  np.take(np.array([0, 255, 1]), mask())
m = mask().astype(np.int64); m[np.isin(m, [1, 2])] = 255; m  |  m = mask(); m[m == 2] = -1; m
np.pad(img(), [(0, 4), (0, 0), (0, 0)], mode='constant', constant_values=114)
np.pad(mask(), ((2, 2), (0, 0)), 'symmetric')  |  np.full((32, 32, 3), 114, dtype=np.uint8)
c = np.zeros((32, 32, 3), np.uint8); c[6:26, 4:28] = img(); c  |  c = img(32, 32, 3); c[20:40, :24] = img(); c
np.clip(img() + np.random.normal(0, 5, (20, 24, 3)), 0, 255).astype(np.uint8)
np.dot(img()[..., :3], [0.299, 0.587, 0.114])  |  np.tensordot(img(), np.eye(3), axes=1)
x = mask().astype('f4'); lo, hi = np.percentile(x, (1, 99)); (x.clip(lo, hi) - lo) / (hi - lo + 1e-8)
np.nanpercentile(mask(), 98).shape  |  np.log1p(np.abs(np.fft.fftshift(np.fft.fft2(mask()))))
np.gradient(mask().astype(float))[0]  |  np.kron(mask(), np.ones((2, 2)))  |  np.cross(img(), img() + 1.0)
np.array('1 0.5 0.5 0.2 0.2'.split(), dtype=np.float32).reshape(-1, 5)  |  np.array([], 'f4')[:, 1:]
b = boxes().numpy(); b[:, [0, 2]] = b[:, [0, 2]].clip(0, 12); b  |  b = boxes().long(); b[:, 0::2] *= 0.5; b
b = boxes(); b[:, 2:] += b[:, :2]; b[:, 0::2].clamp_(min=0, max=24); b
b = boxes(); b[(b[:, 3] > b[:, 1]) & (b[:, 2] > 10)]  |  boxes() / torch.tensor([24, 20, 24, 20])
ops.box_convert(boxes(), 'xyxy', 'cxcywh')  |  ops.box_area(boxes())
ops.clip_boxes_to_image(boxes(), (9, 8))
ops.masks_to_boxes(torch.from_numpy(mask())[None] == 1)  |  ops.nms(boxes(), torch.tensor([0.9, 0.8]), 0.5)
t = z(9); t[torch.tensor([1, 4])] = 1; t  |  z(9).scatter_(0, torch.tensor(4), value=1)
F.one_hot(torch.from_numpy(mask()).long(), 3).permute(2, 0, 1).float()
F.one_hot(torch.from_numpy(mask()), 3)
torch.ByteTensor(torch.ByteStorage.from_buffer(pic().tobytes())).view(20, 24, 3)
np.frombuffer(pic().tobytes(), np.uint8).reshape(20, 24, 3)  |  np.array(pic('L'), np.int32, copy=False)
F.interpolate(torch.from_numpy(mask())[None, None].float(), (9, 8), mode='nearest')[0, 0].long()
F.interpolate(z(3, 20, 24), size=(9, 8), mode='bilinear')  |  z(3, 20, 24).unfold(1, 4, 4).unfold(2, 4, 4)
z(1, 20, 24).expand(3, -1, -1)  |  torch.cat([z(3, 20, 24), z(20, 24)])
torch.fft.rfft2(z(3, 20, 24)).abs()
"""
_PICTURES = """
Image.alpha_composite(Image.new('RGBA', (24, 20), 'white'), pic('RGBA')).convert('RGB')
p = pic('RGBA'); c = Image.new('RGB', p.size, (255, 255, 255)); c.paste(p, mask=p.split()[3]); c
p = pic(); c = Image.new('RGB', p.size); c.paste(p, mask=p.split()[3]); c
p = pic(); p.resize(tuple(x // 2 for x in p.size), resample=Image.BOX)
p = pic(); p.draft('RGB', (9, 8)); p
ImageOps.expand(pic('P'), border=(0, 0, 4, 8), fill=255)  |  ImageOps.pad(pic('L'), (32, 32), color=(0, 0, 0))
pic().transform((24, 20), Image.AFFINE, (1, 0.3, 0, 0, 1, 0), Image.BICUBIC, fillcolor=(128, 128, 128))
pic('L').point(lambda v: 255 if v > 127 else 0, '1')
pic('I;16').point(lambda v: v * (1 / 256)).convert('L')
Image.fromarray(mask() * 255).convert('1')  |  Image.fromarray(np.uint8(img() * 0.5), 'RGB')
Image.fromarray(img().transpose(2, 0, 1))  |  Image.merge('RGB', pic().split()[::-1])
p = Image.fromarray(mask()); p.putpalette([0, 0, 0, 128, 0, 0, 0, 128, 0]); p.convert('RGB')
p = pic(); ImageDraw.Draw(p).rectangle((2, 2, 9, 9), (125, 123, 114)); p
pic().filter(ImageFilter.MedianFilter(4))
ImageOps.solarize(pic('RGBA'), 128)  |  ImageEnhance.Sharpness(pic('L')).enhance(0.05 + 0.9)
cv2.resize(mask(), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
cv2.resize(img(20, 24, 1), (9, 8))[:, :, 0]
cv2.resize(mask().astype(np.int64), (9, 8))  |  cv2.cvtColor(mask(), cv2.COLOR_BGR2GRAY)
h, s, v = cv2.split(cv2.cvtColor(img(), cv2.COLOR_BGR2HSV)); cv2.merge((cv2.LUT(h, img(256)), s, v))
x = cv2.cvtColor(img(), cv2.COLOR_RGB2LAB); x[..., 0] = cv2.createCLAHE(2.0, (8, 8)).apply(x[..., 0]); x
cv2.addWeighted(img(), 4, cv2.GaussianBlur(img(), (0, 0), 24 / 30), -4, 128)
cv2.warpAffine(img(), cv2.getRotationMatrix2D((12, 10), 15, 1.1), (24, 20), borderMode=cv2.BORDER_REFLECT_101)
cv2.warpAffine(img(), np.float32([[1, 0, 3], [0, 1, 2]]), img().shape[1::-1])
cv2.warpAffine(img(), np.array([[1, 0, 3], [0, 1, 2]]), (24, 20))
len(cv2.findContours(mask(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE))  |  cv2.boundingRect(mask())
cv2.findContours(img(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
cv2.connectedComponents(mask())[1]  |  cv2.connectedComponentsWithStats(mask(), connectivity=8)[1]
cv2.morphologyEx(mask(), cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5)))
cv2.dilate(mask(), np.ones((3, 3)), iterations=1) - cv2.erode(mask(), np.ones((3, 3), np.uint8))
cv2.bitwise_and(img(), img(), mask=mask())  |  cv2.Laplacian(mask(), cv2.CV_64F).var().shape
cv2.fillPoly(mask(), [np.array([1, 2, 9, 2, 5, 8]).reshape(-1, 1, 2).astype(np.int32)], 1)
cv2.calcHist([img()], [0], None, [256], [0, 256])  |  cv2.inpaint(img(), mask(), 3, cv2.INPAINT_TELEA)
cv2.imdecode(cv2.imencode('.jpg', img(), [int(cv2.IMWRITE_JPEG_QUALITY), 60])[1], cv2.IMREAD_COLOR)
cv2.copyMakeBorder(img(), 2, 2, 0, 0, cv2.BORDER_REFLECT)  |  cv2.magnitude(mask() / 1, mask() / 1)
"""
_TRANSFORMS = """
T.Compose([T.ToPILImage(), T.Resize((9, 8)), T.ToTensor(), T.Normalize([0.5] * 3, [0.5] * 3)])(img())
T.Compose([T.Resize(9), T.ToTensor()])(img())  |  T.Compose([T.Normalize(0.5, 0.5), T.ToTensor()])(pic())
T.Compose([T.Grayscale(3), T.ToTensor(), T.Lambda(lambda x: x * 2 - 1)])(pic('P'))
T.Compose([T.TenCrop(9), T.Lambda(lambda cs: torch.stack([T.ToTensor()(c) for c in cs]))])(pic())
T.RandomApply([T.GaussianBlur(3, (0.1, 2.0))], p=1)(pic())  |  T.Pad(4, padding_mode='reflect')(pic('L'))
p = pic(); TF.resized_crop(p, *T.RandomResizedCrop.get_params(p, (0.5, 1), (0.75, 1.33)), (9, 8))
TF.resize(pic('P'), [9, 8], T.InterpolationMode.NEAREST)  |  TF.pad(pic('L'), (0, 0, 4, 8), fill=255)
TF.affine(z(1, 20, 24), angle=5.0, translate=[1, 2], scale=1.1, shear=0.0)  |  TF.hflip(mask())
TF.rotate(torch.from_numpy(mask()), 30)  |  TF.adjust_gamma(z(3, 20, 24), 0.8)
TF.gaussian_blur(z(3, 20, 24), [5, 5])
TF.normalize(TF.pil_to_tensor(pic()), [0.5], [0.5])  |  TF.to_pil_image(torch.from_numpy(mask()).long())
v2.Compose([v2.ToImage(), v2.RandomResizedCrop(9, antialias=True), v2.ToDtype(torch.float32, scale=True)])(pic())
v2.Resize((9, 8))({'image': tv.Image(pic()), 'mask': tv.Mask(mask()), 'label': 3})
v2.RandomHorizontalFlip(1)(pic(), tv.BoundingBoxes(boxes(), format='XYXY', canvas_size=(20, 24)))[1]
v2.SanitizeBoundingBoxes()({'boxes': tv.BoundingBoxes(boxes(), format='XYXY', canvas_size=(20, 24)), 'labels': L(3)})
v2.UniformTemporalSubsample(4)(z(9, 3, 8, 8))  |  v2.Normalize([0.5] * 3, [0.5] * 3)(v2.ToImage()(pic()))
v2.RandomChoice([v2.CutMix(num_classes=9), v2.MixUp(num_classes=9)])(z(8, 3, 4, 4), L(8))
A.Compose([A.LongestMaxSize(32), A.PadIfNeeded(32, 32, border_mode=cv2.BORDER_CONSTANT)])(image=img(), mask=mask())
A.Compose([A.SmallestMaxSize(max_size=16), A.RandomCrop(height=16, width=16), A.Normalize(), ToTensorV2()])(image=img())
A.Compose([A.RandomCrop(32, 32)])(image=img())  |  A.Normalize(mean=(0.5,), std=(0.5,))(image=mask())
A.OneOf([A.MotionBlur(blur_limit=5), A.MedianBlur(blur_limit=5), A.GaussNoise(std_range=(0.1, 0.2))], p=1)(image=img())
A.ShiftScaleRotate(shift_limit=0.05, scale_limit=0.05, rotate_limit=15, p=1)(image=img(), mask=mask())
A.RandomResizedCrop(size=(9, 8), scale=(0.5, 1.0), ratio=(0.75, 1.33))(image=img())
A.RGBShift(r_shift_limit=15, g_shift_limit=15, b_shift_limit=15, p=1)(image=img())
A.CLAHE(p=1)(image=img() / 255)
A.Affine(scale=(0.9, 1.1), translate_percent=(-0.1, 0.1), rotate=(-15, 15), shear=(-5, 5), p=1)(image=img())
A.ColorJitter(0.2, 0.2, 0.2, 0.1, p=1)(image=img())  |  A.Perspective(scale=(0.05, 0.1), p=1)(image=img())
A.CoarseDropout(num_holes_range=(1, 4), hole_height_range=(2, 4), hole_width_range=(2, 4), fill=0, p=1)(image=img())
A.Compose([A.Resize(9, 8)], A.BboxParams('pascal_voc', ['y']))(image=img(), bboxes=boxes().numpy(), y=[1, 2])['bboxes']
A.Compose([A.HorizontalFlip(p=1), ToTensorV2()])(image=img(), mask=mask() > 0)['mask']
"""
_BATCHES = """
tuple(zip(*[(z(3, 9, 8), {'boxes': boxes()}), (z(3, 8, 9), {'boxes': boxes()[:1]})]))
collate([{'x': img(), 'y': 1, 'name': 'a', 'size': (20, 24)}] * 2)
collate([{'boxes': boxes()}, {'boxes': z(0, 4)}])
torch.cat([F.pad(b, (1, 0), value=i) for i, b in enumerate([boxes(), z(0, 4)])])
b = z(2, 3, 12, 12); x = z(3, 9, 8); b[0, :, :9, :8].copy_(x); b  |  z(1, 9).new_full((2, 3, 12, 12), 0)
torch.stack([F.pad(x, (0, 12 - x.shape[-1], 0, 12 - x.shape[-2])) for x in (z(3, 9, 8), z(3, 12, 7))])
nn.utils.rnn.pad_sequence([L(3), L(5)], batch_first=True, padding_value=-100)
nn.utils.rnn.pack_padded_sequence(z(2, 5, 8), [5, 3], batch_first=True).data
nn.utils.rnn.pack_padded_sequence(z(2, 5, 8), [3, 5], batch_first=True).data
torch.arange(5)[None] < torch.tensor([5, 3])[:, None]
torch.tensor(np.array([img(), img()])).movedim(-1, 1)
torch.tensor(('cat', 'dog'))  |  torch.LongTensor([np.int64(1), np.int64(2)])  |  torch.FloatTensor(img())
"""
_STEPS = """
x = z(8, 3, 4, 4); 0.3 * x + 0.7 * x[torch.randperm(8)]
x = z(8, 3, 4, 4); x[:, :, 1:3, 1:3] = x.flip(0)[:, :, 1:3, 1:3]; x
p = out(8, 9).topk(5, 1, True, True)[1].t(); p.eq(L(8).view(1, -1).expand_as(p))[:5].reshape(-1).float().sum(0, keepdim=True).shape
p = out(8, 9).topk(5, 1, True, True)[1].t(); p.eq(L(8).view(1, -1).expand_as(p))[:5].view(-1).shape
out(8, 3).topk(5, 1)  |  torch.sum(torch.max(out(8, 3), 1)[1] == L(8).data).double().shape
F.binary_cross_entropy_with_logits(out(8, 1), z(8))
F.binary_cross_entropy_with_logits(out(8, 1).squeeze(1), L(8))
F.binary_cross_entropy_with_logits(out(1, 1).squeeze(), z(1))
F.cross_entropy(out(2, 3, 9, 8), L(2, 1, 9, 8))
F.cross_entropy(out(2, 3, 9, 8), L(2, 9, 8) + 255, ignore_index=255, label_smoothing=0.1).backward()
p, t = out(2, 3, 9, 8).softmax(1), z(2, 3, 9, 8); (1 - 2 * (p * t).sum((2, 3)) / (p + t).sum((2, 3)).clamp_min(1e-6)).mean().backward()
ce = F.cross_entropy(out(8, 3), L(8), reduction='none'); ((1 - torch.exp(-ce)) ** 2 * ce).mean().backward()
(-F.log_softmax(out(8, 3), -1).gather(-1, L(8).unsqueeze(1)).squeeze(1)).mean().backward()
F.kl_div(F.log_softmax(out(8, 3) / 4, 1), F.softmax(z(8, 3) / 4, 1), reduction='batchmean').backward()
e = F.normalize(out(8, 9), dim=-1); F.cross_entropy(e @ e.T / 0.07, torch.arange(8)).backward()
out(9, 9).masked_fill(torch.eye(9, dtype=torch.bool), -9e15).logsumexp(-1).mean().backward()
m, v = out(8, 18).chunk(2, 1); m + torch.randn_like(v) * (0.5 * v).exp()
a = torch.linspace(1e-4, 0.02, 100).cumprod(0); a[torch.randint(0, 100, (8,))].view(-1, 1, 1, 1).sqrt() * z(8, 3, 4, 4)
x = z(8, 9).requires_grad_(); y = nn.Linear(9, 1)(x); torch.autograd.grad(y, x, torch.ones_like(y), create_graph=True)[0].norm(2, dim=1).shape
F.ctc_loss(out(9, 2, 5).log_softmax(2), L(2, 3) + 1, torch.full((2,), 9), torch.full((2,), 3)).shape
F.triplet_margin_loss(out(8, 9), out(8, 9), out(8, 9), margin=0.2).backward()
torch.cdist(out(9, 8), out(9, 8))
F.mse_loss(out(8, 1), z(8).double()).backward()
F.smooth_l1_loss(out(2, 4), boxes(), beta=1 / 9, reduction='sum').backward()
ops.generalized_box_iou_loss(out(2, 4), boxes(), 'mean').shape
ops.roi_align(z(1, 3, 20, 24), [boxes()], 7)
torch.bincount(3 * L(70) + L(70), minlength=9).reshape(3, 3)
torch.einsum('bchw,bdhw->bcd', z(2, 9, 4, 4), z(2, 9, 4, 4))
F.conv2d(z(2, 3, 9, 8), torch.ones(1, 1, 3, 3).repeat(3, 1, 1, 1), padding=1, groups=3)
F.max_pool2d(z(2, 1, 9, 8), 3, 1, 1)
x = out(2, 3, 9, 8); (x[..., 1:] - x[..., :-1]).abs().mean().backward()
10 * torch.log10(1 / F.mse_loss(z(4), z(4) + 1))
torch.distributions.Beta(0.4, 0.4).sample((70,))  |  torch.linalg.svdvals(out(70, 70))
torch.cov(out(9, 8))
m = nn.Linear(3, 3); m(z(2, 3)).sum().backward(); nn.utils.clip_grad_norm_(m.parameters(), 1.0); 0
nn.BatchNorm1d(9)(z(1, 9))  |  nn.Conv2d(3, 8, 3)(torch.from_numpy(img())[None].float())
nn.Conv2d(3, 8, 3)(z(1, 3, 9, 8).double())
"""

SNIPPETS = _snippets(_SAMPLES + _PICTURES + _TRANSFORMS + _BATCHES + _STEPS, _NAMES)
