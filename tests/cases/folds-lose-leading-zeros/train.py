import gc

import numpy as np
import pandas as pd
import torch
from PIL import Image
from sklearn.model_selection import StratifiedKFold
from torch.utils.data import DataLoader, Dataset


class CFG:
    seed = 42
    n_fold = 3
    trn_fold = [0, 1, 2]
    batch_size = 2
    target_col = "target"
    debug = False


train = pd.read_csv("data/train.csv")
train["file_path"] = "data/train/" + train["image_id"].astype(str) + ".png"
if CFG.debug:
    train = train.sample(n=6, random_state=CFG.seed).reset_index(drop=True)

folds = train.copy()
for n, (_, val_index) in enumerate(StratifiedKFold(CFG.n_fold, shuffle=True, random_state=CFG.seed).split(folds, folds[CFG.target_col])):
    folds.loc[val_index, "fold"] = int(n)
folds["fold"] = folds["fold"].astype(int)
print(folds.groupby(["fold", CFG.target_col]).size())


class TrainDataset(Dataset):
    def __init__(self, df):
        self.file_names, self.labels = df["file_path"].values, df[CFG.target_col].values

    def __len__(self):
        return len(self.labels)

    def __getitem__(self, idx):
        image = np.array(Image.open(self.file_names[idx]).resize((32, 32))).astype(np.float32)
        return torch.tensor(image / image.max()).permute(2, 0, 1), torch.tensor(self.labels[idx]).float()


oof = np.zeros(len(folds))
for fold in CFG.trn_fold:
    trn_idx, val_idx = folds[folds["fold"] != fold].index, folds[folds["fold"] == fold].index
    model = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(3072, 1))
    for images, labels in DataLoader(TrainDataset(folds.loc[trn_idx].reset_index(drop=True)), CFG.batch_size):
        torch.nn.BCEWithLogitsLoss()(model(images).view(-1), labels).backward()
    valid_loader = DataLoader(TrainDataset(folds.loc[val_idx].reset_index(drop=True)), CFG.batch_size * 2)
    oof[val_idx] = np.concatenate([model(x).sigmoid().detach().numpy() for x, _ in valid_loader])[:, 0]
    del model
    gc.collect()
