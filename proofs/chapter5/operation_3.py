"""Operation 3 of section 5.2: a hidden unit that copies a visible one."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.chapter5.operation_1 import SPLIT
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="operation-3",
    title="Merging into a visible unit",
    says="If hidden unit l computes ρ x_j with ρ = ±1 and no bias (condition C fails), removing "
    "it and adding ρ times its outgoing weights to those of visible unit j keeps the A-NDS.",
    section="5.2",
    order=30,
    fixed="mu, l, j, rho",
    hypotheses=given(
        unit="l in units(mu) and j in upto(n)",
        sign="rho == 1 or rho == -1",
        copy="a(mu, l) == rho * unit(j)",
    ),
    steps=(
        SPLIT,
        compute(
            "its-term",
            "forall(x, term(hidden(mu), l, x) == tanh(value(unit(j), x)) * (rho * w(mu, l)))",
            "tanh is odd, so the sign ρ moves from the argument to the weights.",
            "copy; sign; one-term",
        ),
        deduce(
            "merged",
            """forall(x, total(add(visible(mu), j, rho * w(mu, l)), x)
                == total(visible(mu), x) + term(hidden(mu), l, x))""",
            "So visible unit j can take that term over.",
            "its-term; unit; visible-units[mu=mu]; "
            "finite-sums/added[S=visible(mu), v=rho * w(mu, l), x=x, j=j]",
        ),
        compute(
            "same-field",
            "forall(x, X(op3(mu, l, j, rho), x) == X(mu, x))",
            "What the hidden sum loses, the visible sum gains.",
            "split; merged; vector-field; third-operation",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "ands(op3(mu, l, j, rho)) == ands(mu) and r(op3(mu, l, j, rho)) == r(mu) - 1",
            "The field is the same, and there is one hidden unit fewer.",
            "same-field; same-ands; unit; third-operation; dropping[S=hidden(mu), l=l]",
        ),
    ),
)
