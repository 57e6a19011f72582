"""In a script: that a change carries one model to another, and that no other does."""

from __future__ import annotations

import textwrap

from ...exact.real import ONE, parameters
from ...model.change import Change
from ..change import TwoModels
from ..changes.forms import normal_form
from .plain_cases import (
    SPEED,
    Absurd,
    CaseFinder,
    PlainCase,
    Solved,
    Terms,
    UnitCases,
    inverted,
)
from .script import Script


def carries(change: Change, fields: tuple[str, str], script: Script) -> None:
    """For two models that the script holds. It leaves (q P) in C."""
    script.explain("The change y = P x + q, as the rows of (q P), and its speed.")
    script.matrix("C", change.rows)
    script.add(f"s = {script.scalar(change.speed)}")
    script.takes_signs([(change.speed,), *change.matrix])
    if parameters(change.speed):
        script.cite("that the assumptions make s positive")
    else:
        script.require("is_positive([s])", "s may not be positive")
    back = inverted(change)
    script.explain("Its inverse.")
    script.matrix("D", back.rows)
    if back.parameters:
        script.cite("that the assumptions keep the divisors in C and D from 0")
    else:
        script.takes_signs(back.rows)
        script.require("is_defined(C + D)", "a divisor may be 0")
    script.require("all(map(is_zero, inverse_equations(C, D)))", "D does not undo C")
    script.explain("Y(P x + q) and s P X(x) are the same polynomials in x and the units' values.")
    script.states(change.n)
    script.add(f"X = field({fields[0]}, x)", f"Y = field({fields[1]}, image(C, [1, *x]))")
    script.require(
        "equal(Y, image(C, [0, *(s * v for v in X)]))", "the change does not carry X to Y"
    )


def all_changes(models: TwoModels, fields: tuple[str, str], script: Script) -> list[Change]:
    """The changes between two models that the script holds. It leaves each (q P) in ``found``."""
    forms, n = (normal_form(models.mu), normal_form(models.nu)), models.mu.n
    script.takes_signs(row for form in forms for row in (*form.affine, *form.rows, *form.columns))
    script.states(n)
    for name, form, given in zip(("one", "two"), forms, fields, strict=True):
        script.explain("A normal form: no unit is constant or silent, and no two are alike.")
        parts = ", ".join(map(script.rows, (form.affine, form.weights, form.rows)))
        script.add(f"{name} = ({parts})")
        same = f"equal(field({given}, x), normal_field({script.activation(form.g)}, {name}, x))"
        script.require(same, "a normal form has another field")
        script.require(f"all(map(is_nonzero, zip(*{name}[1])))", "a unit may send nothing")
        script.add(f"require_distinct({name}[2])")
    script.explain(
        "By Lemma 4.3 (Sussmann), which is cited and not proved here, a change carries the linear "
        "part to the linear part, and each unit to plus or minus a unit, one to one."
    )
    if forms[0].r != forms[1].r:
        script.require("len(one[2]) != len(two[2])", "the forms have equally many units")
        script.add("found = []")
        return []
    finder, s = CaseFinder(*forms, models.moves_states), SPEED if models.moves_time else ONE
    finder.name_unknowns(script, *(f"{m}[{{i}}][{{place}}]" for m in "CCDD"), "s")
    script.explain("The change is y = C (1, x) with the speed s, and x = D (1, y).")
    unknown = f'[[Dummy("c") for _ in range({n + 1})] for _ in range({n})]'
    script.add(
        f"C = {unknown if models.moves_states else script.rows(finder.C)}",
        f"D = {unknown}",
        's = Dummy("s")' if models.moves_time else "s = 1",
        "known = inverse_equations(C, D) + inverse_equations(D, C)",
        "known += linear_equations(one, two, C, s)",
    )
    script.explain("Each case ends in a sum of multiples of its equations, which are numbered.")
    script.add(f"cases = {_case(finder.case((), s), script)}")
    script.add("found = solutions(cases, one, two, C, s, known)")
    return finder.found


def _case(case: PlainCase, script: Script) -> str:
    if isinstance(case, UnitCases):
        inner = ",\n".join(_case(x, script) for x in case.cases)
        return f'("unit", {case.unit}, [\n{textwrap.indent(inner, "    ")}])'
    if isinstance(case, Solved):
        sums = script.listed(_terms(terms, script) for terms in case.sums)
        return f'("solved", {script.listed(map(script.vector, case.rows))}, {sums})'
    terms = _terms(case.terms, script)
    if isinstance(case, Absurd):
        return f'("absurd", {terms}, {script.scalar(case.value)})'
    stated = f"{terms}, {case.degree}, {script.scalar(case.power)}"
    if case.rest is None:
        return f'("no speed", {stated})'
    s, rest = case.rest
    script.takes_signs([(s,)])
    return f'("speed", {stated}, {script.scalar(s)},\n{_case(rest, script)})'


def _terms(terms: Terms, script: Script) -> str:
    return script.listed(f"({k}, {script.scalar(x)})" for k, x in terms)
