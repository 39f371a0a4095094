import warnings

import pandas as pd
import torch
from PIL import Image
from sklearn.model_selection import train_test_split
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

warnings.filterwarnings("ignore")
pd.set_option("display.max_columns", None)

df = pd.read_csv("data/styles.csv", on_bad_lines="skip")
df["image"] = df.apply(lambda row: str(row["id"]) + ".jpg", axis=1)
counts = df.category.value_counts()
df = df[df.category.isin(counts[counts >= 3].index)]
cat2id = {c: i for i, c in enumerate(sorted(df.category.unique()))}
df["label"] = df.category.map(cat2id)
print(df.shape, df.isna().sum(), df.groupby("category").size(), sep="\n")

train_df, val_df = train_test_split(df, test_size=0.25, stratify=df["label"], random_state=3)


class Fashion(Dataset):
    def __init__(self, frame, transform):
        self.frame, self.transform = frame, transform

    def __len__(self):
        return self.frame.shape[0]

    def __getitem__(self, idx):
        image = Image.open("data/img/" + self.frame["image"][idx]).convert("RGB")
        return self.transform(image), torch.tensor(int(self.frame.loc[idx, "label"]))


tf = transforms.Compose([transforms.Resize((32, 24)), transforms.ToTensor()])
train_loader = DataLoader(Fashion(train_df, tf), batch_size=2)
val_loader = DataLoader(Fashion(val_df, tf), batch_size=2)

for images, labels in train_loader:
    print(images.shape, labels)
