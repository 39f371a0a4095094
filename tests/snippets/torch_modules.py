"""Modules as trees: what scripts do to a model before and around its forward pass."""

import copy
from collections import OrderedDict

from torch.nn.modules.batchnorm import _BatchNorm
from torch.nn.modules.loss import _Loss
from torch.nn.modules.utils import _pair
from torch.optim.lr_scheduler import LambdaLR, _LRScheduler

import torch
from torch import nn, optim
from torch.autograd import Function, Variable
from torch.nn.utils import spectral_norm


class _Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(70))
        self.register_buffer("mean", torch.tensor([0.5]))
        self.register_buffer("scratch", torch.zeros(1), persistent=False)
        self.body = nn.Sequential(
            OrderedDict(conv=nn.Conv2d(3, 8, 3, bias=False), norm=nn.BatchNorm2d(8), act=nn.ReLU())
        )
        self.heads = nn.ModuleList([nn.Linear(8, 70)])
        self.extra = nn.ModuleDict({"same": self.body.act})
        self.width = 8

    def forward(self, x):
        return self.heads[0](self.body(x - self.mean).mean((2, 3))) * self.scale


def _batch(size=2):
    return torch.zeros(size, 3, 3, 3)


def names_everything_in_the_tree():
    net = _Net()
    lists = (net.named_children(), net.named_modules(), net.named_parameters(), net.named_buffers())
    return [[name for name, _ in each] for each in lists], list(net.state_dict())


def counts_parameters_that_are_not_frozen():
    net = _Net()
    net.body.requires_grad_(False)
    return sum(each.numel() for each in net.parameters() if each.requires_grad)


def applies_an_initialiser_by_class_name():
    seen = []

    def initialise(module):
        seen.append(type(module).__name__)
        if hasattr(module, "weight") and "Conv" in module.__class__.__name__:
            nn.init.normal_(module.weight.data, 0.0, 0.02)
        elif isinstance(module, _BatchNorm):
            module.weight.data.normal_(1.0, 0.02)
            nn.init.constant_(module.bias, 0)

    return _Net().apply(initialise)(_batch()), seen


def refuses_one_value_only_in_training():
    net = _Net().eval()
    output = net(_batch(1))
    try:
        net.train()(_batch(1))
    except ValueError as error:
        return output, str(error)


def copies_deeply():
    net = _Net()
    twin = copy.deepcopy(net).eval()
    twin.heads[0] = nn.Linear(8, 80)
    twin.scale = nn.Parameter(torch.ones(80))
    return net(_batch()), twin(_batch()), net.training, type(twin.body.conv.weight).__name__


def loads_its_own_state():
    result = _Net().load_state_dict({"scale": torch.ones(70), "other": torch.ones(1)}, strict=False)
    return result.missing_keys, result.unexpected_keys


def keeps_a_moving_average():
    net, average = _Net(), _Net()
    with torch.no_grad():
        for slow, fast in zip(average.parameters(), net.parameters(), strict=True):
            slow.data.mul_(0.9).add_(fast.data, alpha=0.1)
        for name, value in average.state_dict().items():
            if value.dtype.is_floating_point:
                value.copy_(0.9 * value + 0.1 * net.state_dict()[name])
    return average(_batch())


def runs_hooks_until_removed():
    net, seen = _Net(), []
    handle = net.body.conv.register_forward_hook(lambda module, inputs, output: seen.append(output.shape))
    net.body.register_forward_pre_hook(lambda module, inputs: inputs[0].repeat(1, 1, 2, 2))
    net(_batch())
    handle.remove()
    net(_batch())
    return seen


def edits_containers():
    layers = nn.Sequential(nn.ReLU(), nn.Tanh())
    layers.add_module("last", nn.Sigmoid())
    layers.append(nn.GELU())
    blocks = nn.ModuleList()
    blocks += [nn.ReLU(), nn.Tanh()]
    blocks.insert(0, nn.SiLU())
    del blocks[1]
    return [
        [(name, type(each).__name__) for name, each in part.named_children()] for part in (layers[1:], blocks)
    ]


def lacks_an_attribute():
    return _Net().classifier


def hides_attributes_behind_data_parallel():
    wrapped = nn.DataParallel(_Net())
    return wrapped(_batch()), list(wrapped.state_dict())[0], hasattr(wrapped, "width"), wrapped.module.width


def forgets_to_initialise():
    class Careless(nn.Module):
        def __init__(self):
            self.layer = nn.ReLU()

    return Careless()


def lacks_forward():
    return nn.ModuleList()(1)


def puts_a_list_in_a_sequence():
    return nn.Sequential([nn.ReLU()])


def subclasses_layers_and_losses():
    class Standardised(nn.Conv2d):
        def forward(self, x):
            weight = self.weight - self.weight.mean((1, 2, 3), keepdim=True)
            return nn.functional.conv2d(
                x, weight, self.bias, self.stride, self.padding, self.dilation, self.groups
            )

    class Summed(_Loss):
        def forward(self, x):
            return getattr(x, self.reduction)()

    return Summed()(spectral_norm(Standardised(3, 4, _pair(3)))(_batch())).shape


def takes_a_training_step():
    net = _Net()
    optimizer = optim.SGD(
        [{"params": net.body.parameters(), "lr": 0.5}, {"params": net.scale}], lr=0.1, momentum=0.9
    )
    scheduler, scaler = LambdaLR(optimizer, lambda epoch: 1), torch.amp.GradScaler(enabled=False)
    with torch.autocast("cpu", enabled=False):
        loss = nn.CrossEntropyLoss()(net(Variable(_batch())), torch.tensor([0, 69]))
    scaler.scale(loss).backward()
    nn.utils.clip_grad_norm_(net.parameters(), 1.0)
    scaler.step(optimizer)
    scaler.update()
    scheduler.step()
    return [group["lr"] for group in optimizer.param_groups], scheduler.get_last_lr(), loss.item() * 0


def subclasses_a_scheduler():
    class Flat(_LRScheduler):
        def get_lr(self):
            return list(self.base_lrs)

    return Flat(optim.Adam(_Net().parameters(), lr=0.25)).get_lr()


def runs_a_function_of_its_own():
    class Reversed(Function):
        @staticmethod
        def forward(ctx, x, factor):
            ctx.factor = factor
            ctx.save_for_backward(x)
            return x.view_as(x)

    return Reversed.apply(torch.ones(2), 3)


def penalises_a_gradient():
    images = torch.rand(2, 3, 9, 9).requires_grad_(True)
    scores = _Net()(images)
    (gradient,) = torch.autograd.grad(scores, images, torch.ones_like(scores), create_graph=True)
    return gradient, ((gradient.view(2, -1).norm(2, dim=1) - 1) ** 2).mean().shape


def freezes_the_gain_of_a_normalised_layer():
    layer = nn.utils.weight_norm(nn.Linear(4, 70, bias=False))
    layer.weight_g.data.fill_(1)
    return layer(torch.zeros(2, 4))


def probes_a_layer_for_attributes():
    names = ("weight", "bias", "max_norm", "kernel_size", "inplace")
    return [
        [hasattr(layer, name) for name in names] for layer in (nn.ReLU(), nn.Embedding(2, 2), nn.MaxPool2d(2))
    ]


def widens_the_first_convolution():
    layer = nn.Conv2d(3, 70, 1)
    layer.weight.data = torch.cat([layer.weight.data, layer.weight.data[:, :1]], 1)
    return layer(torch.zeros(1, 4, 1, 1))
