"""Answers display as mathematics that typesets, whatever their text holds."""

import pytest

import ands_symbolic as ands
from ands_symbolic.teaching.report.typesetting import mathml

MU = ands.loads("x' = -x + 2*tanh(2x - 1) + w*tanh(1 - 2x)")
ONE = MU.subs({"w": 1})
ANSWERS = {
    "equivalent": (lambda: ands.equivalent(MU, ONE), r"\tanh"),
    "minimal": (lambda: ands.minimal(ONE), "a_{2}"),
    "reduce": (lambda: ands.reduce(ONE), "B^{n}"),
    "member": (lambda: ands.member(ands.Pair([[0, 0, 1], [0, 0, 2]], [["1e-10", 2]])), "10^{-10}"),
    "affine_maps": (lambda: ands.affine_maps([[0, 0, 0], [1, 0, 0]], 1), "pmatrix"),
    "equilibria": (lambda: ands.equilibria(ONE), r"\pm"),
    "text": (lambda: ands.Verdict(status="unknown", reason=r"x_1^2^3 a__b \def $ ≠ y_"), "def"),
}


@pytest.mark.parametrize(("ask", "shown"), ANSWERS.values(), ids=ANSWERS)
def test_an_answer_typesets(ask, shown):
    latex = ask()._repr_latex_().strip("$")
    assert shown in latex
    # Notebooks know "aligned", but the converter that stands in for them here does not.
    latex = latex.replace(r"\begin{aligned}", r"\begin{array}{rl}").replace("{aligned}", "{array}")
    assert "<math" in mathml(latex)
