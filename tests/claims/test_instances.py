"""The examples and errata hold with the statuses that they earn, and no slip gets through."""

import dataclasses
import re
from xml.etree import ElementTree

import pytest
from ands_symbolic.proofs.registry import thesis
from latex2mathml.converter import convert

from ands_symbolic.claims.notation import formula
from ands_symbolic.logic.claims import Instance
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.logic.statements import Library
from ands_symbolic.logic.status import Status

STEPS = {
    f"{statement.id}/{step.name}": step
    for statement in thesis().statements.values()
    for step in statement.proof
    if isinstance(step.claim, Instance)
}
STATUSES = {
    **{f"example-{k}": Status.INSTANCE for k in (1, 2, 3, 4, 9, 10, 11, 12)},
    **{f"example-{k}": Status.LISTED_SIZES for k in (5, 6, 7, 8)},
    **{f"erratum-{k}": Status.INSTANCE for k in (1, 2, 3, 4, 9)},
    **{f"erratum-{k}": Status.ARGUED for k in (6, 7, 8)},
    "erratum-5": Status.LISTED_SIZES,
    "equilibria": Status.INSTANCE,
    "approximation": Status.INSTANCE,
}

# A small change to these fields can give another true claim: a nearby network has as many
# equilibria, and a weaker inequality holds too. test_instance_kinds.py has false ones for them.
ROBUST = {
    "Approximates": {"network", "box", "time", "error", "hints"},
    "Commutative": {"n", "r"},
    "HasDerivative": {"function"},
    "Drifts": {"L", "time", "curves"},
    "EquilibriumCount": {"network"},
    "FlatActivation": {"started"},
    "GroupIs": {"n"},
    "HiddenMap": {"network"},
    "Holds": {"claim", "given", "at"},
    "Identifies": {"network", "starts"},
    "Irreducible": {"network"},
    "IrreducibleSet": {"network"},
    "IsSystem": {"started"},
    "SameSystem": {"first"},
    # Where the search finds nothing, the claim is undecided, and that takes long.
    "CrossesItself": {"started", "start"},
    "LimitCycle": {"network", "section"},
}
EVERY = {"DecayDimension": 2, "IrreducibleSet": 3, "LimitCycle": 2, "MinimalSet": 3}
"""Of the slips in a costly claim, only every so many are tried."""


def slips(value):
    """A last digit or a count that is one off, a sign, a flag, a relation, or an item left out."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield value + 1
    elif isinstance(value, str):
        other = {"-": "+", "+": "-", "!=": "=", "!=±": "!=", "x": "2x"}
        for found in re.finditer(r"\d(?![\d.])|[-+]|!=±?|^x$", value):
            new = str((int(found[0]) + 1) % 10) if found[0].isdigit() else other[found[0]]
            yield value[: found.start()] + new + value[found.end() :]
    elif isinstance(value, tuple):
        for k, item in enumerate(value):
            yield from ((*value[:k], slip, *value[k + 1 :]) for slip in slips(item))
            yield value[:k] + value[k + 1 :]
    else:
        yield from slips_in(value)


def slips_in(claim, spared=()):
    for field in dataclasses.fields(claim):
        if field.name not in spared:
            for slip in slips(getattr(claim, field.name)):
                yield dataclasses.replace(claim, **{field.name: slip})


def status_with(name, claim):
    """What the kernel makes of the step's statement, cut down to that step with this claim."""
    step = dataclasses.replace(STEPS[name], claim=claim)
    statement = thesis().statements[name.partition("/")[0]]
    statement = dataclasses.replace(statement, steps=(), conclusions=(step,))
    return Kernel(Library({}, {statement.id: statement})).check(statement.id).status


@pytest.mark.parametrize(("name", "status"), STATUSES.items())
def test_each_statement_holds_and_prose_makes_it_argued(name, status):
    assert Kernel(thesis()).check(name).status == status


def test_no_statement_with_an_instance_is_left_out():
    assert {name.partition("/")[0] for name in STEPS} == set(STATUSES)


def test_each_erratum_follows_what_it_repairs():
    statements = list(thesis().statements.values())
    errata = [(k, s) for k, s in enumerate(statements) if s.kind == "Erratum"]
    assert errata
    for k, erratum in errata:
        before = next(s for s in reversed(statements[:k]) if s.kind != "Erratum")
        assert erratum.repairs == before.id


@pytest.mark.parametrize("name", [n for n, s in STEPS.items() if type(s.claim).__name__ != "Holds"])
def test_the_kernel_rejects_each_slip(name):
    claim = STEPS[name].claim
    kind = type(claim).__name__
    wrong = list(slips_in(claim, ROBUST.get(kind, ())))[:: EVERY.get(kind, 1)]
    assert wrong
    assert [slip for slip in wrong if status_with(name, slip) != Status.REJECTED] == []


@pytest.mark.parametrize("name", [n for n, s in STEPS.items() if type(s.claim).__name__ == "Holds"])
def test_the_kernel_rejects_each_relation_reversed(name):
    claim = STEPS[name].claim
    other = {"<": ">", ">": "<", "!=": "=", "=": "!="}
    places = list(re.finditer("!=|[<>=]", claim.claim))
    assert places
    for found in places:
        wrong = claim.claim[: found.start()] + other[found[0]] + claim.claim[found.end() :]
        assert status_with(name, dataclasses.replace(claim, claim=wrong)) == Status.REJECTED


@pytest.mark.parametrize("name", STEPS)
def test_a_claim_is_typeset_and_shows_what_is_checked(name):
    claim = STEPS[name].claim
    shown = "".join(ElementTree.fromstring(convert(claim.latex())).itertext())
    assert "\\" not in shown
    for slip in list(slips_in(claim, ROBUST.get(type(claim).__name__, ())))[::3]:
        assert slip.text() != claim.text()
        assert slip.latex() != claim.latex()


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("2 + 1/tau", r"2 + \frac{1}{\tau}"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("a - (-b)", r"a - \left(-b\right)"),
        ("-(a + b)*c", r"-\left(a + b\right) c"),
        ("a*(-b)", r"a \left(-b\right)"),
        ("(-a)^2", r"\left(-a\right)^{2}"),
        ("-a^2", "-a^{2}"),
        ("2*3/(a*b)", r"\frac{2 \cdot 3}{a b}"),
        ("(a + b)/c/d", r"\frac{a + b}{c d}"),
        ("0.9 w12", "{0.9} w_{12}"),
        ("0.12345678901234567890123 x", "{0.12345678901234567890123} x"),
    ],
)
def test_latex_keeps_the_meaning_of_a_formula(source, latex):
    assert formula(source).latex == latex
