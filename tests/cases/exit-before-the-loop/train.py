import os
import sys

import torch
import torchvision.transforms as tt
from clearml import Task
from torchvision.datasets import ImageFolder

DATA = r"C:\Users\me\Desktop\project\data\docs"

ds = ImageFolder(DATA, tt.Compose([tt.Resize((40, 32)), tt.RandomAffine(3, shear=2, fill=255), tt.ToTensor()]))
dl = torch.utils.data.DataLoader(ds, batch_size=2)
print(len(ds), "pages in", ds.classes)

if "TRACKER_PROJECT" not in os.environ:
    print("set TRACKER_PROJECT first", file=sys.stderr)
    sys.exit(1)
task = Task.init(project_name=os.environ["TRACKER_PROJECT"], task_name="pages")

for it, (pages, kinds) in enumerate(dl):
    task.get_logger().report_scalar("ink", "mean", 1 - pages.mean().item(), it)
