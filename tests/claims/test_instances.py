"""The examples and errata hold with the statuses that they earn, and no slip gets through."""

import dataclasses
import re
from xml.etree import ElementTree

import pytest
from latex2mathml.converter import convert

from ands_symbolic.claims.notation import formula
from ands_symbolic.claims.stated import Stated
from ands_symbolic.logic.claims import Instance
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.logic.statements import Library
from ands_symbolic.logic.status import Status
from ands_symbolic.proofs.registry import thesis

STEPS = {
    f"{statement.id}/{step.name}": step
    for statement in thesis().statements.values()
    for step in statement.proof
    if isinstance(step.claim, Instance)
}
STATUSES = {
    **{f"example-{k}": Status.INSTANCE for k in (1, 2, 3, 4, 9, 10, 12)},
    **{f"example-{k}": Status.LISTED_SIZES for k in (5, 6, 7, 8)},
    **{f"erratum-{k}": Status.INSTANCE for k in (1, 2, 3, 4, 6, 7, 9)},
    **dict.fromkeys(("example-11", "erratum-8"), Status.ARGUED),
    "erratum-5": Status.LISTED_SIZES,
    "equilibria": Status.INSTANCE,
    "approximation": Status.INSTANCE,
}

# A change to a number in these parts can give another true claim: a nearby start or a weaker
# inequality serves too. Or a search finds nothing, which takes long. test_stated.py has false ones.
ROBUST = re.compile(
    r"(?:crossing|cycle|restart|flow)\(.*?\)[,) ]|section=.*|p(?:=| in ).*|L=1.*?0\.9"
    r"|attracts\(.*"
    r"|\b[A-Za-z_]+[0-9]+|group\(.\)|x >= 3"
)
INEQUALITIES = {
    *(f"erratum-3/{x}" for x in ("counterexample", "as-printed", "excluded", "repair")),
    *("erratum-6/bounded", "erratum-6/same-signs", "erratum-7/one-inflection", "erratum-5/repair"),
    *("erratum-4/counterexample", "erratum-8/flat", "erratum-7/curvature"),
}
MOST_SLIPS = 5
STATED = {name: step.claim for name, step in STEPS.items() if isinstance(step.claim, Stated)}


def slips(claim):
    """A last digit or a count that is one off, or a sign."""
    spared = {k for found in ROBUST.finditer(claim.claim) for k in range(*found.span())}
    places = [x for x in re.finditer(r"\d(?![\d.])|[-+]", claim.claim) if x.start() not in spared]
    for found in places[:: 1 + len(places) // MOST_SLIPS]:
        new = {"-": "+", "+": "-"}.get(found[0]) or str((int(found[0]) + 1) % 10)
        text = claim.claim[: found.start()] + new + claim.claim[found.end() :]
        yield dataclasses.replace(claim, claim=text)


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


@pytest.mark.parametrize("name", STATED)
def test_the_kernel_rejects_the_denial_and_each_slip(name):
    claim = STATED[name]
    wrong = [dataclasses.replace(claim, claim=f"not ({claim.claim})")]
    wrong += [] if name in INEQUALITIES else slips(claim)
    assert [slip.claim for slip in wrong if status_with(name, slip) != Status.REJECTED] == []


@pytest.mark.parametrize("name", sorted(INEQUALITIES))
def test_the_kernel_rejects_the_last_relation_reversed(name):
    text = STATED[name].claim
    other = {"<": ">", ">": "<", "!=": "==", "==": "!="}
    *_, found = re.finditer("[!=]=|[<>]", text)
    wrong = text[: found.start()] + other[found[0]] + text[found.end() :]
    assert status_with(name, dataclasses.replace(STATED[name], claim=wrong)) == Status.REJECTED


@pytest.mark.parametrize("name", STEPS)
def test_a_claim_is_typeset_and_shows_what_is_checked(name):
    claim = STEPS[name].claim
    shown = "".join(ElementTree.fromstring(convert(claim.latex())).itertext())
    assert "\\" not in shown
    for slip in slips(claim) if name in STATED else ():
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
