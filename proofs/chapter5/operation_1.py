"""Operation 1 of section 5.2: a hidden unit that sends nothing."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce, given

SPLIT = deduce(
    "split",
    """forall(x, total(hidden(mu), x) == total(drop(hidden(mu), l),
        x) + term(hidden(mu), l, x))""",
    "Take the term of unit l out of the sum.",
    "unit; taking-out[S=hidden(mu), l=l, x=x]",
)
"""The first step of all four operations."""

STATEMENT = Statement(
    id="operation-1",
    title="Removing a dead unit",
    says="If all outgoing weights of hidden unit l are 0 (condition A fails), removing it keeps "
    "the A-NDS.",
    section="5.2",
    order=10,
    fixed="mu, l",
    hypotheses=given(unit="l in units(mu)", dead="w(mu, l) == 0"),
    steps=(
        SPLIT,
        compute(
            "same-field",
            "forall(x, X(op1(mu, l), x) == X(mu, x))",
            "That term is 0.",
            "split; dead; one-term; vector-field; first-operation",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "ands(op1(mu, l)) == ands(mu) and r(op1(mu, l)) == r(mu) - 1",
            "The field is the same, and there is one hidden unit fewer.",
            "same-field; same-ands; unit; first-operation; dropping[S=hidden(mu), l=l]",
        ),
    ),
)
