"""Erratum 4: the Picard estimates in the proof of Proposition 3.1."""

from ands_symbolic.proofs.printed import checked

from ...claims.estimates import Picard
from ...claims.subjects import WrittenModel
from ...logic.statements import Statement

STATEMENT = Statement(
    id="erratum-4",
    title="Picard's estimates drop 1/τ",
    says="The proof of Proposition 3.1 bounds the difference between Picard iterates k and k - 1 "
    "by 2c|t|^k/k!. For τ < 1 that can fail. The bound must be divided by τ^(k-1). The "
    "series still converges, so the proposition stands.",
    section="3.1",
    repairs="prop-3.1",
    conclusions=(
        checked(
            "counterexample",
            Picard(network=WrittenModel("1, 0", tau="1/4"), c="1", iterates=("-2t", "4t^2 - 2t")),
            "Here q = 2, so z0 = 0 and z_k' = -z_(k-1)/τ - 2. The second round brings in the "
            "factor 1/τ = 4, which the thesis drops: the difference is 4t², and its bound t².",
        ),
    ),
    notes=(
        "That the repaired bounds pass from each round to the next is proved in prop-3.1, at "
        "the step picard.",
    ),
)
