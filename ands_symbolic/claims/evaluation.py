"""The truth of a claim, from that of its parts."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from functools import partial

from ..exact.real import ONE, parameter, parameters
from ..exact.regions import Region, meet, outside
from ..exact.syntax import Node
from ..runtime.budget import current
from ..runtime.errors import BadInput, Undecided
from .atoms import atom, only_where_defined, undecided
from .quantifiers import Universal, conjunction, over_letters, over_members
from .samples import at_values, is_empty
from .scope import ClaimScope, TermValue, letters_in
from .terms import squeezed, term
from .truth import Truth, every, some
from .values import Members

_MOST_SAMPLES, _MOST_INNER_SAMPLES = 60, 12
"""Values of letters that are tried blindly; fewer under another search, where they multiply."""
_EMPTINESS_SHARE = 1 / 10
"""Of the time, to look for a contradiction. The claim may be decided even if that is not."""


def truth(node: Node, scope: ClaimScope) -> Truth:
    """Of a claim that ``reading`` has checked."""
    args = node.args
    match node.op:
        case "not":
            return truth(args[0], scope).denied()
        case "and":
            return conjunction([partial(truth, x) for x in args], scope)
        case "or":
            return conjunction([partial(truth, _denial(x)) for x in args], scope).denied()
        case "implies":
            return truth(Node("and", (*args[:-1], _denial(args[-1]))), scope).denied()
        case "iff":
            p, q = (truth(x, scope) for x in args)
            return some([every([p, q]), every([p.denied(), q.denied()])])
        case "exists" | "exists in":
            op = node.op.replace("exists", "forall")
            dual = node._replace(op=op, args=(*args[:-1], _denial(args[-1])))
            return truth(dual, scope).denied()
        case "forall":
            return _for_all_values(node, scope)
        case "forall in" | "let":
            return _with_name(node, scope)
    return atom(node, scope)


def _denial(node: Node) -> Node:
    return node.args[0] if node.op == "not" else node._replace(op="not", args=(node,), value=None)


def _with_name(node: Node, scope: ClaimScope) -> Truth:
    name, body = node.value, partial(truth, node.args[1])
    try:
        found = term(node.args[0], scope)
    except (Undecided, BadInput) as error:
        return undecided(error, scope)
    scope = replace(scope, binders=(*scope.binders, node))
    if node.op == "let":
        inner = body(scope.binding({name: TermValue(found.value)}))
    elif isinstance(found.value, Members):
        inner = over_members(name, found.value, body, scope)
    else:
        inner = found.value.decide(Universal(name, body, scope, node.args[1]))
    return only_where_defined(inner, found, scope)


def _for_all_values(node: Node, scope: ClaimScope) -> Truth:
    names, conditions = node.value, node.args[:-1]
    inner = scope.binding({name: TermValue(parameter(name)) for name in names})
    assumed = _assumed(node, inner)
    if not scope.is_sample and not scope.names:
        with contextlib.suppress(Undecided), current().share(_EMPTINESS_SHARE).enforced():
            compared = (x for x in conditions if all(y.op != "call" for y in x.walk()))
            allowed = meet([assumed, *(outside(truth(x, inner).fails) for x in compared)])
            if at_values(allowed, dict.fromkeys(names, ONE)) is not True and is_empty(
                allowed, scope.run
            ):
                raise node.error(
                    f"no values of {', '.join(names):.200} satisfy the conditions of this claim "
                    "and its models, so it says nothing; remove one of them"
                )
    body = partial(truth, node._replace(op="implies") if conditions else node.args[-1])
    most = _MOST_INNER_SAMPLES if scope.is_sample else _MOST_SAMPLES
    found = over_letters(names, body, scope, assumed, most)
    is_chosen = scope.is_sample or letters_in(assumed) <= {*names}
    if scope.names and is_chosen and assumed is not True and found.holds is not False:
        # The outer letters too range only over the values that the models allow.
        allowed = over_letters(names, lambda _: Truth.of(False), scope, assumed, most).fails
        if allowed is False:
            return Truth.of(None, f"no {', '.join(names):.200} was found that the models allow")
        return replace(found, holds=meet([found.holds, allowed]))
    return found


def _assumed(node: Node, scope: ClaimScope) -> Region:
    """What the models inside a quantifier assume of its letters."""
    found: list[Region] = []
    for name in dict.fromkeys(x.value for x in node.walk() if x.op == "model"):
        for condition in scope.run.models[name].assumptions:
            letters = parameters(condition.value)
            if letters <= scope.names.keys() and not letters.isdisjoint(node.value):
                values = {x: squeezed(scope.names[x].value) for x in letters}
                if any(isinstance(x, tuple) for x in values.values()):
                    raise node.error(f"each parameter of {name} needs one number, not a tuple")
                if (at := at_values(condition, values)) is not None:
                    scope.run.assumed[condition] = None
                    found.append(at)
    return meet(found)
