"""from_torch against a small imitation of PyTorch, whose modules are called in the same way."""

import functools
import sys
from types import MethodType, ModuleType

import numpy as np
import pytest

from ands_symbolic import BadInput, equivalent, from_torch, loads

IMITATION = """
_global_forward_hooks, _global_forward_pre_hooks = {}, {}

class Module:
    training = False
    def _call_impl(self, x):
        return self.forward(x)
    __call__ = _call_impl

class Sequential(Module, list):
    def __iter__(self):
        return list.__iter__(self)
    def forward(self, x):
        for layer in self:
            x = layer(x)
        return x

class Linear(Module):
    def __init__(self, weight, bias):
        self.weight, self.bias = torch.tensor(weight), torch.tensor(bias)
    def forward(self, x):
        return torch.linear(x, self.weight, self.bias)

class Tanh(Module):
    def forward(self, x):
        return torch.tanh(x)

class Sigmoid(Module):
    def forward(self, x):
        return 1 / (1 + torch.exp(-x))
"""


class Tensor(np.ndarray):
    __module__ = "torch"


class Masked(Tensor):
    pass


@pytest.fixture
def nn(monkeypatch):
    torch, nn = ModuleType("torch"), ModuleType("torch.nn.modules.module")
    torch.tensor = lambda values, device=None: np.array(values, float).view(Tensor)
    torch.linear, torch.tanh, torch.exp = (lambda x, w, b: x @ w.T + b), np.tanh, np.exp
    nn.torch = torch
    for module in (torch, nn):
        monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(IMITATION, vars(nn))
    return nn


def network(nn):
    return nn.Sequential([nn.Linear([[2]], [1]), nn.Tanh(), nn.Linear([[3]], [-1])])


def test_plain_layers_and_subclasses_that_add_nothing(nn):
    class Dense(nn.Linear):
        pass

    class Net(nn.Sequential):
        pass

    for module in network(nn), Net([Dense([[2]], [1]), *network(nn)[1:]]):
        assert equivalent(from_torch(module), loads("x1' = 3 tanh(2x1 + 1) - 1")).status == "proved"


def subclass(module, **members):
    module.__class__ = type(type(module).__name__, (type(module),), members)


def noisy(module, name):
    value = object.__getattribute__(module, name)
    return value + 1e-12 if name == "weight" else value


def test_half_precision_at_both_ends_of_its_range_and_a_compiled_call(nn):
    net = network(nn)
    net[0].weight, net[2].weight = (np.full((1, 1), w, np.float16) for w in (2**15, 2**-24))
    net._compiled_call_impl = functools.wraps(net._call_impl)(lambda x: net._call_impl(x))
    assert from_torch(net) == loads("x1' = 2^-24 * tanh(32768*x1 + 1) - 1")


OWN, HOOK, REPLACED = "not PyTorch's own", "hook", "has been replaced"
CHANGES = {
    "a global hook": (lambda nn, net: nn._global_forward_hooks.update({0: print}), HOOK),
    "a global pre-hook": (lambda nn, net: nn._global_forward_pre_hooks.update({0: print}), HOOK),
    "a hook on the whole": (lambda nn, net: setattr(net, "_forward_hooks", {0: print}), HOOK),
    "another layer's forward": (
        lambda nn, net: setattr(net[0], "forward", net[2].forward),
        OWN,
    ),
    "another class' forward": (
        lambda nn, net: setattr(net[1], "forward", MethodType(nn.Sigmoid.forward, net[1])),
        OWN,
    ),
    "a patched class": (lambda nn, net: setattr(nn.Tanh, "forward", nn.Sigmoid.forward), OWN),
    "a wrapper with the same name": (
        lambda nn, net: subclass(net[1], forward=functools.wraps(nn.Tanh.forward)(lambda _, x: x)),
        OWN,
    ),
    "a call of its own": (lambda nn, net: subclass(net, __call__=lambda _, x: x), OWN),
    "a computed weight": (
        lambda nn, net: subclass(net[0], weight=property(lambda _: [[5]])),
        "computes its weight",
    ),
    "a weight with fresh noise": (
        lambda nn, net: subclass(net[0], __getattribute__=noisy),
        "computes its weight",
    ),
    "layers that are skipped": (
        lambda nn, net: subclass(net, __iter__=lambda self: iter(self[:2])),
        OWN,
    ),
    "a compiled call of something else": (
        lambda nn, net: setattr(net, "_compiled_call_impl", net[0]._call_impl),
        OWN,
    ),
    "a tensor of another class": (
        lambda nn, net: setattr(net[0], "weight", net[0].weight.view(Masked)),
        "of the class Masked",
    ),
    "another tanh": (lambda nn, net: setattr(nn.torch, "tanh", np.sin), REPLACED),
    "a fast tanh": (
        lambda nn, net: setattr(nn.torch, "tanh", lambda x: x * (27 + x * x) / (27 + 9 * x * x)),
        REPLACED,
    ),
    "a tanh without a value": (
        lambda nn, net: setattr(nn.torch, "tanh", lambda x: x * np.nan),
        REPLACED,
    ),
    "weights that are rounded a little": (
        lambda nn, net: setattr(nn.torch, "linear", lambda x, w, b: x @ w.T * (1 - 2**-20) + b),
        REPLACED,
    ),
    "another linear": (
        lambda nn, net: setattr(nn.torch, "linear", lambda x, w, b: x @ w),
        REPLACED,
    ),
}


@pytest.mark.parametrize(("change", "message"), CHANGES.values(), ids=CHANGES)
def test_a_module_that_is_not_the_field_of_its_weights(nn, change, message):
    change(nn, net := network(nn))
    with pytest.raises(BadInput, match=message):
        from_torch(net)
