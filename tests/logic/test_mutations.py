"""Damage each proof, and see the kernel refuse it.

A seeded sample of the mutants runs by default. With ANDS_ALL_MUTANTS=1 all do, in two minutes.
"""

import ast
import functools
import os
import random
from dataclasses import replace

import pytest
from oracles.logic import GENERAL

from ands_symbolic.logic.claims import Formula
from ands_symbolic.logic.definitions import Theory
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.logic.statements import Algebra, Argued, Choice, Cited, Deduction, Library
from ands_symbolic.logic.status import Status
from ands_symbolic.proofs.registry import thesis

EFFORT = 150_000
CHECKED = (Algebra, Deduction, Choice)
PROVED = {name: s for name, s in GENERAL.items() if s.steps or not isinstance(s.proof[0].by, Cited)}
GRANTED = {
    name: replace(
        s, steps=(), conclusions=tuple(replace(c, by=Argued(), uses=()) for c in s.conclusions)
    )
    for name, s in GENERAL.items()
}
# Here some mutants are still true: the step speaks of an empty list, or the bound is wider.
HARMLESS = {
    ("lemma-2.1", "everywhere", "sign"),
    ("lemma-2.1", "on-a-set", "sign"),
    ("comparing", "no-terms", "sign"),
    ("comparing", "no-terms", "index"),
    ("composed-sums", "no-terms", "sign"),
    ("composed-sums", "no-terms", "index"),
}
OPPOSITE = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}
INDEXED = {"w", "a", "wv", "weight", "argument", "term", "drop", "theta", "unit", "sigma", "lam"}


@functools.cache
def theory():
    """No mutant changes a fact."""
    return Theory(thesis().facts)


def checked(statement, *changed):
    """The statement with these steps in place of their namesakes. What they miss is granted."""
    new = {step.name: step for step in changed}

    def revised(step):
        if step.name in new:
            return new[step.name]
        touched = any(use.partition("[")[0] in new for use in step.uses)
        return step if touched or step.by not in (Algebra(), Deduction()) else granted(step)

    def granted(step):
        return replace(step, by=Argued())

    statement = replace(
        statement,
        steps=tuple(map(revised, statement.steps)),
        conclusions=tuple(map(revised, statement.conclusions)),
    )
    library = Library(thesis().facts, GRANTED | {statement.id: statement})
    kernel = Kernel(library, effort=EFFORT)
    kernel.theory = theory()
    return kernel.check(statement.id)


def sign(node):
    match node:
        case ast.BinOp(left, op, right) if type(op) in OPPOSITE:
            return ast.BinOp(left, OPPOSITE[type(op)](), right)
        case ast.Compare(left, [op], right) if type(op) in OPPOSITE:
            return ast.Compare(left, [OPPOSITE[type(op)]()], right)
        case ast.UnaryOp(ast.USub() | ast.Not(), operand):
            return operand


def index(node):
    match node:
        case ast.Call(ast.Name(name) as function, args) if name in INDEXED:
            k = min(1, len(args) - 1)
            shifted = ast.BinOp(args[k], ast.Add(), ast.Constant(1))
            return ast.Call(function, [*args[:k], shifted, *args[k + 1 :]], [])


def rewritten(source, change):
    tree = ast.parse(f"({source})", mode="eval")
    for old in ast.walk(tree):
        if new := change(old):

            class Swap(ast.NodeTransformer):
                def visit(self, node, old=old, new=new):
                    if (type(node), _place(node)) == (type(old), _place(old)):
                        return new
                    return self.generic_visit(node)

            yield ast.unparse(Swap().visit(ast.parse(f"({source})", mode="eval")))


def _place(node):
    return [getattr(node, key, None) for key in node._attributes]


def mutants(statement, kind):
    for step in statement.proof:
        if not isinstance(step.by, CHECKED):
            continue
        if kind == "premise":
            for use in step.uses:
                yield replace(step, uses=tuple(u for u in step.uses if u != use))
        else:
            for source in rewritten(step.claim.source, {"sign": sign, "index": index}[kind]):
                yield replace(step, claim=Formula(source))


@pytest.mark.parametrize("name", PROVED)
def test_a_damaged_proof_is_refused(name):
    statement = PROVED[name]
    assert checked(statement, *statement.proof).holds
    tried = []
    for kind in ("premise", "sign", "index"):
        found = [m for m in mutants(statement, kind) if (name, m.name, kind) not in HARMLESS]
        if not os.environ.get("ANDS_ALL_MUTANTS"):
            found = random.Random(name).sample(found, min(1, len(found)))
        tried += [
            (m.name, kind, m.claim.source, m.uses, checked(statement, m).holds) for m in found
        ]
    assert tried
    assert [mutant for *mutant, holds in tried if holds] == []


def step(name, part):
    return next(s for s in GENERAL[name].proof if s.name == part)


def edited(name, part, old, new):
    original = step(name, part)
    assert old in original.claim.source
    claim = Formula(original.claim.source.replace(old, new))
    uses = tuple(use.replace(old, new) for use in original.uses)
    return replace(original, claim=claim, uses=uses)


@pytest.mark.parametrize(
    ("name", "part", "old", "new"),
    [
        (
            "prop-4.4",
            "flip-then-relabel",
            "relabel(sigma)(flips(lam)(mu))",
            "flips(lam)(relabel(sigma)(mu))",
        ),
        ("prop-3.1", "round", "picard(c1, k)(t) / tau", "picard(c1, k)(t)"),
        ("prop-4.1", "not-commutative", "d >= 2", "d >= 1"),
    ],
    ids=["erratum-1", "erratum-4", "erratum-5"],
)
def test_a_slip_of_the_thesis_is_refused_as_printed(name, part, old, new):
    result = checked(GENERAL[name], edited(name, part, old, new))
    assert not next(s for s in result.proof if s.step.name == part).own.status.holds


def test_the_tolerance_of_theorem_3_6_is_refused_as_printed():
    statement = GENERAL["staying-close"]
    *others, small = statement.hypotheses
    printed = replace(small, claim=Formula("delta * exp(L * T - 1) < L * epsilon"))
    result = checked(replace(statement, hypotheses=(*others, printed)), *statement.proof)
    assert result.status == Status.REJECTED


@pytest.mark.parametrize(
    ("name", "hypothesis", "weaker"),
    [
        ("change-of-coordinates", "both-pruned", "separated(S) and pruned(U)"),
        ("change-of-coordinates", "both-pruned", "pruned(S) and separated(U)"),
        ("change-of-coordinates", "regular", "M != 0"),
        ("change-of-coordinates", "forwards", "s >= 0"),
        ("change-invariants", "linear-parts", "D1 @ M == M @ D"),
        ("change-is-fixed", "slopes-span", "pruned(U)"),
        ("change-is-fixed", "second", "exists(lam1, matches(sigma, lam1, S, U, M1, v1, s1))"),
    ],
)
def test_a_statement_on_changes_is_refused_with_a_weaker_hypothesis(name, hypothesis, weaker):
    statement = GENERAL[name]
    hypotheses = tuple(
        replace(h, claim=Formula(weaker)) if h.name == hypothesis else h
        for h in statement.hypotheses
    )
    assert not checked(replace(statement, hypotheses=hypotheses), *statement.proof).holds
