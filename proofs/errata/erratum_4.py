"""Erratum 4: the Picard estimates in the proof of Proposition 3.1."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import stated

STATEMENT = Statement(
    id="erratum-4",
    title="Picard's estimates drop 1/τ",
    says="The proof of Proposition 3.1 bounds the difference between Picard iterates k and k - 1 "
    "by 2c|t|^k/k!. For τ < 1 that can fail. The bound must be divided by τ^(k-1). The "
    "series still converges, so the proposition stands.",
    section="3.1",
    repairs="prop-3.1",
    conclusions=(
        stated(
            "counterexample",
            """let(c=1, tau=1/4, b=field(mu, 0), field(mu, u) == -u/tau + b and abs(b) <= c
            and forall(t, let(z0=0, z1=-2t, z2=4t^2 - 2t,
            value(z1, t, 0) == 0 and derivative(z1, t) == -z0/tau - (c + b)
            and value(z2, t, 0) == 0 and derivative(z2, t) == -z1/tau - (c + b)
            and implies(t < 0, z2 - z1 == 2c*t^2/(2tau) > 2c*t^2/2 > 0))))""",
            "The bound (3.1) holds with this c, and z0 = 0, z1 and z2 are the Picard iterates for "
            "(3.3). The second round brings in the factor 1/τ = 4, which the thesis drops: the "
            "difference is 4t², and its bound t².",
            WrittenModel("1, 0", tau="1/4"),
        ),
    ),
    notes=(
        "That the repaired bounds pass from each round to the next is the last part of "
        "Proposition 3.1.",
    ),
)
