"""Lemma 4.3, which the thesis takes from Sussmann."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import cite, given

STATEMENT = Statement(
    id="lemma-4.3",
    title="Independence of tanh terms",
    says="Take affine functions of which none is constant and no two are equal or opposite. Then "
    "their tanh's and the constant 1 are linearly independent.",
    section="4.4",
    order=10,
    fixed="S, b",
    hypotheses=given(apart="separated(S)", vanishes="forall(x, total(S, x) + b == 0)"),
    conclusions=(
        cite(
            "conclusion",
            "b == 0 and forall(k in upto(size(S)), weight(S, k) == 0)",
            "A combination of them that is 0 everywhere has only zero coefficients.",
            "Sussmann, 1992",
        ),
    ),
    notes=("The coefficients here are columns: the lemma is applied to each of their n entries.",),
)
