"""The fragment, with what it leaves out."""

import os

import numpy as np
import torch
from PIL import Image
from torch.utils.data import DataLoader, Dataset

exec(open("train.py").read())
list(DataLoader(CatsDogs("data"), batch_size=32))
