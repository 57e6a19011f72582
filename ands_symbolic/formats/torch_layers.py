"""The layers of a PyTorch ``Sequential``, once it is certain that they compute what they seem to.

Calling a module runs ``Module.__call__``, the hooks, and then ``forward``, which hands its weights
to a function such as ``torch.nn.functional.linear``. Each of these can be replaced, so each is
checked. PyTorch is never imported: whoever has a module has imported it.
"""

from __future__ import annotations

import inspect
import math
import sys
from collections.abc import Iterator, Mapping
from numbers import Real
from types import SimpleNamespace
from typing import Any

from ..exact.reading import scalar
from ..exact.syntax import Node, parse
from ..exact.tensors import plain_array
from ..exact.trees import substituted, tree_of
from ..runtime.errors import BadInput

_ACTIVATIONS = {
    "Tanh": "tanh(u)",
    "Sigmoid": "sigmoid(u)",
    "Softplus": "softplus(u)",
    "SiLU": "silu(u)",
    "GELU": "gelu(u)",
    "Mish": "u*tanh(softplus(u))",
}

LEAST_THRESHOLD = 20
"""PyTorch's own. Past it Softplus returns u, lest exp overflow, and is off by less than 3e-9."""

_KINDS = ("Sequential", "Linear", "Identity", "Dropout", *_ACTIVATIONS)
_TORCH_LAYERS = "torch.nn.modules."
_PLAIN_TENSORS = ("torch.Tensor", "torch.nn.parameter.Parameter")
_EXPORT = "export the network to ONNX"

_PROBES = (-3.0, -0.5, 1.0, 2.0)
"""The inputs on which each layer is tried."""

_PROBE_TOLERANCE = 1e-8
"""Relative. The trial is in doubles, and this is above Softplus' jump at its threshold."""


def layers_of(network: Any) -> Iterator[tuple[str, str, Any]]:
    """Each ``Linear`` and activation in order, after its place and its class's name."""
    if isinstance(network, Mapping):
        raise BadInput(
            "a state dict does not say what the layers compute; put it into the Sequential with "
            "load_state_dict, or pass its weights and biases to from_mlp"
        )
    if _kind(network) != "Sequential":
        raise BadInput(
            f"from_torch takes a torch.nn.Sequential, not {type(network).__name__}, whose forward "
            "could do anything; pass the Sequential inside it, or export it to ONNX"
        )
    if _has_hooks(sys.modules.get(f"{_TORCH_LAYERS}module"), "_global"):
        raise BadInput(
            "a global forward hook is registered, which may change what every layer computes; "
            f"call remove() on its handle, or {_EXPORT}"
        )
    _check_call(network, "the Sequential", "Sequential")
    return _layers(network, "layer ")


def formula_of(layer: Any, place: str, kind: str) -> Node:
    """What an activation computes, as a formula in u."""
    if kind == "GELU" and layer.approximate != "none":
        if layer.approximate != "tanh":
            raise BadInput(f'{place} is a GELU whose approximate is neither "none" nor "tanh"')
        return parse("gelu_tanh(u)")
    if kind == "Softplus":
        if not all(isinstance(x, Real) for x in (layer.beta, layer.threshold)):
            raise BadInput(f"{place} is a Softplus whose beta or threshold is no plain number")
        if not (layer.threshold >= LEAST_THRESHOLD and layer.beta > 0):
            raise BadInput(
                f"{place} is a Softplus that jumps at its threshold, or whose beta is not "
                f"positive; give it a threshold of at least {LEAST_THRESHOLD}"
            )
        if layer.beta != 1:
            beta = tree_of(scalar(layer.beta, f"{place}, beta"))
            return substituted(parse("softplus(b*u)/b"), {"b": beta})
    return parse(_ACTIVATIONS[kind])


def _layers(sequential: Any, prefix: str) -> Iterator[tuple[str, str, Any]]:
    for k, layer in enumerate(sequential):
        place, kind = f"{prefix}{k}", _kind(layer)
        if kind not in _KINDS:
            raise BadInput(
                f"{place} is {kind}; the layers that are read are Linear, and the smooth "
                f"activations {', '.join(_ACTIVATIONS)}"
            )
        _check_call(layer, place, kind)
        if kind == "Sequential":
            yield from _layers(layer, f"{place}.")
            continue
        if kind == "Dropout" and layer.training and getattr(layer, "p", None) != 0:
            raise BadInput(f"{place} is Dropout in training mode; call network.eval() first")
        if kind == "Linear":
            _check_weights(layer, place)
        if kind == "Linear" or kind in _ACTIVATIONS:
            yield place, kind, layer
        _check_values(layer, place, kind)  # by now the caller has refused misshapen weights


def _kind(module: Any) -> str:
    """The name of the class of PyTorch's that it is, or derives from."""
    own = (c for c in type(module).__mro__ if c.__module__.startswith(_TORCH_LAYERS))
    return next((c.__name__ for c in own if c.__name__ != "Module"), type(module).__name__)


def _has_hooks(owner: Any, prefix: str = "") -> bool:
    return any(getattr(owner, f"{prefix}_forward{when}_hooks", None) for when in ("", "_pre"))


def _check_call(module: Any, place: str, kind: str) -> None:
    """LoRA's and quantised layers are called Linear too, and a program can swap any method."""
    owners = {"__call__": "Module", "_call_impl": "Module", "forward": kind}
    if kind == "Sequential":
        owners["__iter__"] = kind  # which may skip layers at random
    for name, owner in owners.items():
        if hasattr(module, name) and not _is_own(getattr(module, name), module, owner):
            raise BadInput(f"{place} has a {name} that is not PyTorch's own; {_EXPORT}")
    compiled = getattr(module, "_compiled_call_impl", None)  # what module.compile() leaves
    if compiled is not None and not _is_own(inspect.unwrap(compiled), module, "Module"):
        raise BadInput(f"{place} has a compiled call that is not PyTorch's own; {_EXPORT}")
    # Pruning and weight_norm work by hooks, and leave in `weight` a value that may be stale.
    if _has_hooks(module):
        raise BadInput(
            f"{place} has a hook, which may change what it computes; remove it (as prune.remove "
            f"and remove_weight_norm do), or {_EXPORT}"
        )


def _is_own(method: Any, module: Any, owner: str) -> bool:
    """Whether it is a method of PyTorch's class ``owner``, bound to this very module.

    A wrapper can copy a function's name and module, but not its code and its globals.
    """
    function: Any = getattr(method, "__func__", None)
    return (
        getattr(method, "__self__", None) is module
        and getattr(function, "__globals__", {}).get("__name__", "").startswith(_TORCH_LAYERS)
        and function.__code__.co_qualname.startswith(f"{owner}.")
    )


def _check_weights(layer: Any, place: str) -> None:
    for name in ("weight", "bias"):
        if not hasattr(layer, name):
            raise BadInput(f"{place} has no {name}")
        tensor = getattr(layer, name)
        is_computed = hasattr(inspect.getattr_static(type(layer), name, None), "__get__")
        if is_computed or tensor is not getattr(layer, name):
            raise BadInput(
                f"{place} computes its {name} anew for each call; fix it, as "
                f"parametrize.remove_parametrizations does, or {_EXPORT}"
            )
        classes = [f"{c.__module__}.{c.__name__}" for c in type(tensor).__mro__]
        if "torch.Tensor" in classes and classes[0] not in _PLAIN_TENSORS:
            raise BadInput(
                f"{place} has a {name} of the class {type(tensor).__name__}, which may multiply "
                f"in a way of its own; {_EXPORT}"
            )


def _check_values(layer: Any, place: str, kind: str) -> None:
    """Run the layer, which shows if a function that its ``forward`` calls has been replaced.

    Looking at the functions would not do: a ``TorchFunctionMode`` leaves them all in place.
    It is run in doubles, whatever type its weights have, so that rounding hides little.
    """
    torch: Any = sys.modules.get("torch")
    if not (hasattr(torch, "tensor") and hasattr(layer, "forward")):
        return
    import numpy as np

    def doubles(values: Any) -> Any:
        return torch.tensor(np.asarray(values, float), device="cpu")

    x, tried = np.array(_PROBES)[:, None], layer
    if kind == "Linear":
        weights = plain_array(layer.weight, place)
        bias = 0 if layer.bias is None else plain_array(layer.bias, place)
        x = np.cos(x * np.arange(1, 1 + weights.shape[1]))  # no input is 0, and no two are alike
        expected, size = x @ weights.T + bias, abs(x) @ abs(weights.T) + abs(bias)
        tried = SimpleNamespace(weight=doubles(weights), bias=doubles(bias))
    else:
        beta = layer.beta if kind == "Softplus" else 1
        sigmoid, softplus = 1 / (1 + np.exp(-x)), np.logaddexp(0, beta * x) / beta
        if getattr(layer, "approximate", None) == "tanh":
            gate = np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))
        else:
            gate = np.vectorize(math.erf)(x / math.sqrt(2))
        values = {
            "Tanh": np.tanh(x),
            "Sigmoid": sigmoid,
            "Softplus": softplus,
            "SiLU": x * sigmoid,
            "GELU": x * (1 + gate) / 2,
            "Mish": x * np.tanh(softplus),
        }
        expected = values.get(kind, x)
        size = abs(expected)
    try:
        found = plain_array(layer.forward.__func__(tried, doubles(x)), place)
    except RuntimeError as error:
        raise BadInput(f"{place} cannot be run: {error!s:.200}") from None
    if not np.all(abs(found - expected) <= _PROBE_TOLERANCE * (size + size.max())):
        raise BadInput(
            f"{place} does not compute what a {kind} does, so a function of PyTorch's has been "
            f"replaced; undo that, or {_EXPORT}"
        )
