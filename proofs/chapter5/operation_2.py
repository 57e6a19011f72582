"""Operation 2 of section 5.2: a hidden unit whose input is constant."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.chapter5.operation_1 import SPLIT
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="operation-2",
    title="Removing a constant unit",
    says="If hidden unit l does not depend on x (condition B fails), removing it and adding its "
    "constant output to the bias keeps the A-NDS.",
    section="5.2",
    order=20,
    fixed="mu, l",
    hypotheses=given(unit="l in units(mu)", constant="slope(a(mu, l)) == 0"),
    steps=(
        SPLIT,
        compute(
            "its-term",
            "forall(x, term(hidden(mu), l, x) == tanh(offset(a(mu, l))) * w(mu, l))",
            "Its argument is just its bias, so the term is a constant.",
            "constant; one-term",
        ),
        compute(
            "same-field",
            "forall(x, X(op2(mu, l), x) == X(mu, x))",
            "The new bias makes up for that constant.",
            "split; its-term; vector-field; second-operation",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "ands(op2(mu, l)) == ands(mu) and r(op2(mu, l)) == r(mu) - 1",
            "The field is the same, and there is one hidden unit fewer.",
            "same-field; same-ands; unit; second-operation; dropping[S=hidden(mu), l=l]",
        ),
    ),
)
