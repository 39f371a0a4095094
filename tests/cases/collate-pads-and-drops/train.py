import csv
import os
from collections import Counter

import torch
import torchvision.transforms as T
from PIL import Image, UnidentifiedImageError
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader, Dataset


class Vocab:
    def __init__(self, texts):
        freq = Counter(w for t in texts for w in t.lower().split())
        self.itos = ["<PAD>", "<SOS>", "<EOS>", "<UNK>"] + [w for w, n in freq.most_common() if n > 1]
        self.stoi = {w: i for i, w in enumerate(self.itos)}

    def __call__(self, text):
        return [1] + [self.stoi.get(w, 3) for w in text.lower().split()] + [2]


class Captions(Dataset):
    def __init__(self, root, transform):
        with open(os.path.join(root, "captions.txt"), newline="") as f:
            self.rows = list(csv.DictReader(f))
        self.root, self.transform = root, transform
        self.vocab = Vocab(r["caption"] for r in self.rows)

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, i):
        row = self.rows[i]
        try:
            with Image.open(os.path.join(self.root, "Images", row["image"])) as im:
                im = im.convert("RGB")
        except (UnidentifiedImageError, OSError) as e:
            print("skipping", row["image"], e)
            return None
        return self.transform(im), torch.LongTensor(self.vocab(row["caption"]))


class Collate:
    def __init__(self, pad_idx):
        self.pad_idx = pad_idx

    def __call__(self, batch):
        batch = sorted(filter(None, batch), key=lambda s: len(s[1]), reverse=True)
        images, captions = zip(*batch)
        lengths = [len(c) for c in captions]
        return torch.cat([im.unsqueeze(0) for im in images]), pad_sequence(captions, True, self.pad_idx), lengths


ds = Captions("data", T.Compose([T.Resize((36, 36)), T.RandomCrop((32, 32)), T.ToTensor()]))
embed = torch.nn.Embedding(len(ds.vocab.itos), 8, padding_idx=0)
for imgs, caps, lengths in DataLoader(ds, batch_size=3, collate_fn=Collate(0)):
    print(imgs.shape, embed(caps[:, :-1]).shape, max(lengths))
