import argparse
import os

import torch

import data


def parse():
    parser = argparse.ArgumentParser(formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument('--dataroot', required=True)
    parser.add_argument('--name', default='experiment')
    parser.add_argument('--checkpoints_dir', default='./checkpoints')
    parser.add_argument('--dataset_mode', default='two_domain')
    parser.add_argument('--model', default='round_trip')
    parser.add_argument('--phase', default='train')
    parser.add_argument('--gpu_ids', default='0')
    parser.add_argument('--batch_size', type=int, default=1)
    parser.add_argument('--num_threads', type=int, default=2)
    parser.add_argument('--load_size', type=int, default=286)
    parser.add_argument('--crop_size', type=int, default=256)
    parser.add_argument('--max_size', type=int, default=float('inf'))
    parser.add_argument('--width', type=int, default=8)
    parser.add_argument('--n_epochs', type=int, default=2)
    parser.add_argument('--print_freq', type=int, default=4)
    known, _ = parser.parse_known_args()
    opt = data.find_dataset(known.dataset_mode).add_options(parser).parse_args()

    opt.gpu_ids = [int(g) for g in opt.gpu_ids.split(',') if int(g) >= 0 and torch.cuda.is_available()]
    if opt.gpu_ids:
        torch.cuda.set_device(opt.gpu_ids[0])
    opt.run_dir = os.path.join(opt.checkpoints_dir, opt.name)
    for folder in (opt.run_dir, os.path.join(opt.run_dir, 'images')):
        if not os.path.exists(folder):
            os.makedirs(folder)
    opt.log_file = os.path.join(opt.run_dir, 'losses.txt')
    return opt
