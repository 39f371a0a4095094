import torch
from datasets import load_dataset
from torch.utils.data import DataLoader
from torchvision import transforms

train, held_out, val = load_dataset("imagefolder", data_dir="data", split=["train[:75%]", "train[75%:]", "validation"])
names = train.features["label"].names
to_tensor = transforms.Compose([transforms.Resize((16, 16)), transforms.ToTensor()])


def prepare(batch):
    return {"x": [to_tensor(image) for image in batch["image"]], "y": batch["label"]}


train = train.shuffle(seed=3)
train.set_transform(prepare)
model = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(3 * 16 * 16, len(names)))
for batch in DataLoader(train, batch_size=3):
    torch.nn.functional.cross_entropy(model(batch["x"]), batch["y"]).backward()
