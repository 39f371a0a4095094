"""python train.py --dataroot ./datasets/day2night --name d2n"""
import time

from data import create_loader
from models import create_model
from options import parse
from util.pictures import save_sheet

if __name__ == '__main__':
    opt = parse()
    loader = create_loader(opt)
    print('training on %d pairs' % len(loader))
    model = create_model(opt)

    seen = 0
    for epoch in range(1, opt.n_epochs + 1):
        began = time.time()
        for i, pair in enumerate(loader):
            seen += opt.batch_size
            model.feed(pair)
            model.step()
            if seen % opt.print_freq == 0:
                with open(opt.log_file, 'a') as log:
                    log.write(' '.join('%s: %.3f' % kv for kv in model.losses().items()) + '\n')
        save_sheet(model.visuals(), '%s/images/epoch%03d' % (opt.run_dir, epoch))
        model.save('latest')
        print('epoch %d took %d s' % (epoch, time.time() - began))
