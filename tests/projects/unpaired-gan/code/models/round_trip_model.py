import itertools
import os
from collections import OrderedDict

import torch
import torch.nn.functional as F

from . import networks


class Model:
    def __init__(self, opt):
        self.opt = opt
        self.device = torch.device('cuda:{}'.format(opt.gpu_ids[0])) if opt.gpu_ids else torch.device('cpu')
        for name, build in [('G', networks.generator), ('H', networks.generator), ('D', networks.critic)]:
            setattr(self, 'net' + name, networks.prepare(build(opt.width), opt.gpu_ids))
        self.opt_G = torch.optim.Adam(itertools.chain(self.netG.parameters(), self.netH.parameters()), 2e-4)
        self.opt_D = torch.optim.Adam(self.netD.parameters(), 2e-4, betas=(0.5, 0.999))

    def feed(self, pair):
        self.real_A, self.real_B = pair['A'].to(self.device), pair['B'].to(self.device)

    def fooled(self, picture, label):
        score = self.netD(picture)
        return F.mse_loss(score, torch.tensor(label, device=self.device).expand_as(score))

    def step(self):
        self.fake_B = self.netG(self.real_A)
        self.opt_G.zero_grad()
        self.loss_G = self.fooled(self.fake_B, 1.0) + 10 * F.l1_loss(self.netH(self.fake_B), self.real_A)
        self.loss_G.backward()
        self.opt_G.step()
        self.opt_D.zero_grad()
        self.loss_D = (self.fooled(self.real_B, 1.0) + self.fooled(self.fake_B.detach(), 0.0)) * 0.5
        self.loss_D.backward()
        self.opt_D.step()

    def losses(self):
        return OrderedDict((n, float(getattr(self, 'loss_' + n).detach())) for n in 'GD')

    def visuals(self):
        return {n: getattr(self, n) for n in ('real_A', 'fake_B')}

    def save(self, tag):
        for name in 'GHD':
            net = getattr(self, 'net' + name)
            net = net.module if isinstance(net, torch.nn.DataParallel) else net
            torch.save(net.state_dict(), os.path.join(self.opt.run_dir, '%s_%s.pth' % (tag, name)))
