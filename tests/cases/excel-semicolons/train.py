import os

import pandas as pd
import torch
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

KLASSEN = {"gut": 0, "riss": 1}


class Teile(Dataset):
    def __init__(self, tabelle, ordner):
        self.df = pd.read_csv(tabelle).dropna(how="all").reset_index(drop=True)
        self.ordner = ordner
        self.tf = transforms.Compose([transforms.Resize((32, 32)), transforms.ToTensor()])
        print(len(self.df), "Zeilen")

    def __len__(self):
        return len(self.df.index)

    def __getitem__(self, i):
        zeile = self.df.iloc[i]
        bild = Image.open(os.path.join(self.ordner, zeile["datei"].strip()))
        return dict(bild=self.tf(bild), klasse=KLASSEN[zeile["klasse"]], breite=torch.tensor(zeile["breite"]))


for batch in DataLoader(Teile("data/labels.csv", "data/fotos"), batch_size=2):
    print({k: v.shape for k, v in batch.items()})
