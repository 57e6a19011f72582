"""Erratum 3: the tolerance δ in the proof of Theorem 3.6."""

from ands_symbolic.proofs.printed import SCANNED, checked

from ...claims.calculus import Holds
from ...claims.estimates import Drifts
from ...claims.subjects import WrittenModel
from ...logic.statements import Statement

VALUES = "L = 1, T = 1, epsilon = 1, delta = 0.9"

STATEMENT = Statement(
    id="erratum-3",
    title="The -1 is outside the exponent",
    says="The proof of Theorem 3.6 lets the fields differ by any δ < Lε/exp(LT - 1). That allows "
    "two flows to end more than ε apart. The bound must be Lε/(exp(LT) - 1). The theorem "
    "itself stands.",
    section="3.3",
    repairs="theorem-3.6",
    conclusions=(
        checked(
            "counterexample",
            Drifts(
                target="-x",
                network=WrittenModel("0.9, 0"),
                L="1",
                delta="0.9",
                curves=("0", "0.9 (1 - exp(-t))"),
                time="-1",
                epsilon="1",
            ),
            "Backward in time the two flows part. With T = 1, the distance at t = -T is 0.9 (e - "
            "1), or about 1.55.",
        ),
        checked(
            "as-printed",
            Holds("delta < L*epsilon/exp(L*T - 1)", at=VALUES),
            "The printed bound is 1 here, so it allows this δ.",
        ),
        checked(
            "excluded",
            Holds("delta > L*epsilon/(exp(L*T) - 1)", at=VALUES),
            "The repaired bound is about 0.58, and rules this δ out.",
        ),
        checked(
            "repair",
            Holds(
                "delta*(exp(L*T) - 1)/L < epsilon",
                given="L > 0, T > 0, delta < L*epsilon/(exp(L*T) - 1)",
            ),
            "The left side is what Lemma 2.1 gives for the distance of the flows.",
        ),
    ),
    notes=(SCANNED, "The theorem is proved with the repaired bound in theorem-3.6."),
)
