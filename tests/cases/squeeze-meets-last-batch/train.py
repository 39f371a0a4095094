import torch
import torch.nn as nn
import torchvision
from PIL import Image
from torch.autograd import Variable
from torchvision import transforms

device = "cuda" if torch.cuda.is_available() else "cpu"


def default_loader(path):
    return Image.open(path).convert("L")


class ListData(torch.utils.data.Dataset):
    def __init__(self, txt, transform=None, loader=default_loader):
        imgs = []
        for line in open(txt, "r"):
            words = line.rstrip().split()
            if len(words) != 2:
                continue
            imgs.append(("./data/" + words[0], float(words[1])))
        self.imgs, self.transform, self.loader = imgs, transform, loader

    def __getitem__(self, index):
        fn, label = self.imgs[index]
        return self.transform(self.loader(fn)), label

    def __len__(self):
        return len(self.imgs)


tf = transforms.Compose([transforms.Resize((64, 64)), transforms.ToTensor(), transforms.Lambda(lambda x: x.repeat(3, 1, 1))])
loader = torch.utils.data.DataLoader(ListData("./data/list.txt", tf), batch_size=3, shuffle=True)

model = torchvision.models.resnet18()
model.fc = nn.Sequential(nn.Dropout(0.5), nn.Linear(512, 1))
model = nn.DataParallel(model).to(device)
criterion = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(1.3, device=device))
optimizer = torch.optim.RMSprop(model.parameters(), lr=1e-4)

for epoch in range(20):
    for step, (x, y) in enumerate(loader):
        x, y = Variable(x).to(device), Variable(y).to(device).float()
        loss = criterion(model(x).squeeze(), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
