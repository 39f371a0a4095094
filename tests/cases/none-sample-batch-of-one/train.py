from glob import glob

from PIL import Image, UnidentifiedImageError
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms


class Scraped(Dataset):
    labels = {"boot": 0, "sandal": 1}

    def __init__(self, pattern):
        self.paths = sorted(glob(pattern))
        self.transform = transforms.Compose([transforms.Resize((20, 20)), transforms.ToTensor()])

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, index):
        path = self.paths[index]
        try:
            image = Image.open(path).convert("RGB")
        except (UnidentifiedImageError, OSError):
            print("skipping", path)
            return None
        return self.transform(image), self.labels[path.split("/")[-2]]


loader = DataLoader(Scraped("data/*/*.jpg"), batch_size=1, shuffle=False)

for step, (images, labels) in enumerate(loader):
    print(step, images.shape, labels)
