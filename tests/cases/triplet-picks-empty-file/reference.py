"""One run of the script, made repeatable."""

import random
import runpy

import numpy as np
import torch

for seed in (random.seed, np.random.seed, torch.manual_seed):
    seed(0)
runpy.run_path("train.py", run_name="__main__")
