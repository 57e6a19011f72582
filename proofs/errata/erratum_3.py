"""Erratum 3: the tolerance δ in the proof of Theorem 3.6."""

from ands_symbolic.claims.subjects import WrittenModel, WrittenSystem
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import SCANNED, stated

VALUES = "L=1, T=1, epsilon=1, delta=0.9"

STATEMENT = Statement(
    id="erratum-3",
    title="The -1 is outside the exponent",
    says="The proof of Theorem 3.6 lets the fields differ by any δ < Lε/exp(LT - 1). That allows "
    "two flows to end more than ε apart. The bound must be Lε/(exp(LT) - 1). The theorem "
    "itself stands.",
    section="3.3",
    repairs="theorem-3.6",
    conclusions=(
        stated(
            "counterexample",
            f"""let({VALUES},
            forall(x, abs(derivative(field(S, x), x)) <= L
            and abs(field(mu, x) - field(S, x)) <= delta)
            and forall(t, let(v=0.9*(1 - exp(-t)), derivative(v, t) == field(mu, v)
            and value(v, t, 0) == 0))
            and field(S, 0) == 0 and abs(flow(mu, 0, -T) - flow(S, 0, -T)) > epsilon)""",
            "The target S has the Lipschitz constant L, and the network's field is within δ "
            "of it. From 0 the target stays at 0, and the network follows v. At t = -T they are "
            "0.9 (e - 1), or about 1.55, apart.",
            WrittenModel("0.9, 0"),
            WrittenSystem("-u"),
        ),
        stated(
            "as-printed",
            f"let({VALUES}, delta < L*epsilon/exp(L*T - 1))",
            "The printed bound is 1 here, so it allows this δ.",
        ),
        stated(
            "excluded",
            f"let({VALUES}, delta > L*epsilon/(exp(L*T) - 1))",
            "The repaired bound is about 0.58, and rules this δ out.",
        ),
        stated(
            "repair",
            """forall(L > 0, T > 0, epsilon, delta, delta < L*epsilon/(exp(L*T) - 1),
            delta*(exp(L*T) - 1)/L < epsilon)""",
            "The left side is what Lemma 2.1 gives for the distance of the flows.",
        ),
    ),
    notes=(SCANNED, "Our proof of Theorem 3.6 uses the repaired bound."),
)
