import numpy as np
from PIL import Image


def save_sheet(visuals, stem):
    for name, batch in visuals.items():
        pixels = batch.data[0].cpu().float().numpy()
        pixels = (np.transpose(pixels, (1, 2, 0)) + 1) / 2.0 * 255.0
        Image.fromarray(pixels.astype(np.uint8)).save('%s_%s.png' % (stem, name))
