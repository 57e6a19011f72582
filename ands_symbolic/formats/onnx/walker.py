"""Runs an ONNX graph exactly, on inputs that are symbols."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...runtime.budget import spend
from ...runtime.errors import BadInput
from .entries import Exact
from .evaluator import Misfit, misfit
from .file import Graph, GraphNode
from .operators import Value, results
from .terms import GraphTerms


def walk(graph: Graph, shapes: Mapping[str, tuple[int, ...]]) -> tuple[list[Value], GraphTerms]:
    """The graph's outputs for inputs of these shapes, and the terms that their entries combine."""
    terms = GraphTerms()
    inputs = {
        name: Exact(terms.coordinates(name, shape), np.dtype(graph.inputs[name].dtype))
        for name, shape in shapes.items()
    }
    return _outputs(graph, inputs, terms), terms


def _outputs(graph: Graph, outer: Mapping[str, Value], terms: GraphTerms) -> list[Value]:
    values: dict[str, Value] = {**outer, **graph.constants}
    last_use = {name: node for node in graph.nodes for name in node.uses}
    for node in graph.nodes:
        spend()
        inputs = [_named(values, name) if name else None for name in node.inputs]
        if node.operator == "If":
            found = _outputs(_branch(node, inputs), values, terms)
        else:
            found = _results(node, inputs, terms)
        values.update(zip(node.outputs, found, strict=False))
        for name in node.uses.difference(graph.outputs):
            if last_use[name] is node:
                values.pop(name, None)
    return [_named(values, name) for name in graph.outputs]


def _named(values: Mapping[str, Value], name: str) -> Value:
    if values.get(name) is None:
        raise BadInput(f"the graph uses {name!r:.60} before it has a value; export it again")
    return values[name]


def _results(node: GraphNode, inputs: list[Value], terms: GraphTerms) -> list[Value]:
    try:
        if any(isinstance(x, Graph) for x in node.attributes.values()):
            raise BadInput("is a loop, which is not followed; export the field of a single step")
        return results(node, inputs, terms)
    except Misfit as error:
        raise Misfit(f"{node} {error}") from None
    except BadInput as error:
        raise BadInput(f"{node} {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Misfit(f"{node} {misfit(inputs)}") from None


def _branch(node: GraphNode, inputs: list[Value]) -> Graph:
    """A condition is a constant, since comparing anything else has been refused."""
    match inputs:
        case [np.ndarray(size=1) as condition]:
            branch = node.attributes.get("then_branch" if condition.item() else "else_branch")
            if isinstance(branch, Graph):
                return branch
    raise Misfit(f"{node} {misfit(inputs)}")
