"""Operation 4 of section 5.2: a hidden unit that copies an earlier one."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.chapter5.operation_1 import SPLIT
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="operation-4",
    title="Merging two hidden units",
    says="If hidden unit l computes ρ = ±1 times what an earlier hidden unit k does (condition D "
    "fails), removing it and adding ρ times its outgoing weights to those of k keeps the A-NDS.",
    section="5.2",
    order=40,
    fixed="mu, l, k, rho",
    hypotheses=given(
        unit="1 <= k < l <= r(mu)",
        sign="rho == 1 or rho == -1",
        copy="a(mu, l) == rho * a(mu, k)",
    ),
    steps=(
        SPLIT,
        compute(
            "its-term",
            "forall(x, term(hidden(mu), l, x) == tanh(value(a(mu, k), x)) * (rho * w(mu, l)))",
            "tanh is odd, so the sign ρ moves from the argument to the weights.",
            "copy; sign; one-term",
        ),
        deduce(
            "merged",
            """forall(x, total(add(drop(hidden(mu), l), k, rho * w(mu, l)), x)
                == total(drop(hidden(mu), l), x) + term(hidden(mu), l, x))""",
            "So unit k, which keeps its label since k < l, can take that term over.",
            "its-term; unit; dropping[S=hidden(mu), l=l]; "
            "finite-sums/added[S=drop(hidden(mu), l), v=rho * w(mu, l), x=x, j=k]",
        ),
        compute(
            "same-field",
            "forall(x, X(op4(mu, l, k, rho), x) == X(mu, x))",
            "The hidden sum has the value that it had before.",
            "split; merged; vector-field; fourth-operation",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "ands(op4(mu, l, k, rho)) == ands(mu) and r(op4(mu, l, k, rho)) == r(mu) - 1",
            "The field is the same, and there is one hidden unit fewer.",
            "same-field; same-ands; unit; fourth-operation; dropping[S=hidden(mu), l=l]; adding",
        ),
    ),
)
