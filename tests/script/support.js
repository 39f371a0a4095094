import { audit } from "../../dist/node.js";
import { folderOf, pets } from "../support/folders.js";

/** A Dataset over data/, whose pictures are opened as they are stored. `Pets` takes a pattern. */
export const PETS = `import glob, os, sys
import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, Dataset
from torchvision import datasets, transforms

class Pets(Dataset):
    def __init__(self, pattern="data/*/*", transform=transforms.ToTensor()):
        self.paths, self.transform = sorted(glob.glob(pattern)), transform

    def __len__(self):
        return len(self.paths)

    def __getitem__(self, index):
        return self.transform(Image.open(self.paths[index])), index % 2

`;

/** A project's folder, with `data` in data/ and `script` as train.py. */
export function project(script, { data = pets(), files = {} } = {}) {
  const inData = Object.entries(data).map(([path, bytes]) => [`data/${path}`, bytes]);
  return folderOf({ ...Object.fromEntries(inData), "train.py": script, ...files });
}

export async function dryRunIn(directory, code = {}) {
  process.chdir(directory);
  const result = await audit("data", {
    workers: 1,
    code: { files: {}, entry: "train.py", directory, checkFixes: false, ...code },
  });
  result.close();
  return result.report;
}

export function dryRun(script, { data, files, ...code } = {}) {
  return dryRunIn(project(script, { data, files }), code);
}

export const gaps = (report) => report.unmodelled.map(({ what }) => what).join("\n");
export const finding = (report, check) => report.findings.find((one) => one.check === check);
