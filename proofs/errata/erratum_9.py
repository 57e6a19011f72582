"""Erratum 9: the criterion of Corollary 6.4 is about W, not about the A-NDS."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import stated

COPYING = WrittenModel("0, 0, 0", "0, 1")

STATEMENT = Statement(
    id="erratum-9",
    title="The criterion identifies W",
    says="The thesis introduces Corollary 6.4 as the criterion for identifying the A-NDS. A "
    "trajectory can fail the criterion and still determine the A-NDS. The criterion is that "
    "for identifying W, which is what the corollary itself states.",
    section="6.2",
    repairs="cor-6.4",
    steps=(
        stated(
            "copy",
            "hidden(mu, x) == x",
            "The hidden unit copies the visible one. So V lies in a plane of R³, whatever is "
            "observed.",
            COPYING,
        ),
        stated(
            "same-system",
            "mu != nu and equivalent(mu, nu)",
            "Weight can move from one copy to the other. No trajectory shows that, but it does "
            "not change the A-NDS either.",
            COPYING,
            WrittenModel("0, 1, -1", "0, 1", name="nu"),
        ),
    ),
    conclusions=(
        stated(
            "counterexample",
            """let(p=1, dim_V(mu, p) == 2
            and not identify_weights(mu, p) and identify(mu, p))""",
            "The criterion asks for dim V = 3. But the field needs only the bias and the sum of "
            "the two weights, and the trajectory gives both.",
            COPYING,
        ),
    ),
    notes=("The repair is to read the criterion as one for W. In that form it is Corollary 6.4.",),
)
