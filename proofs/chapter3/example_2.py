"""Example 2, with the repair of Erratum 2: two trajectories that meet at an angle."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import EXAMPLE_2, stated

STATEMENT = Statement(
    id="example-2",
    title="Two trajectories that cross",
    says="Follow a visible trajectory for one unit of time, and start afresh where it ends. The "
    "hidden unit is then reset, the two trajectories meet at a nonzero angle, and so the "
    "pair produces no dynamical system.",
    section="3.2",
    order=10,
    steps=(
        stated(
            "dynamics",
            "field(mu, (u1, u2, u3)) == (-u1 + tanh(u3), -u2, -u3)",
            "The hidden unit 3 decays by itself, and drives unit 1.",
            WrittenModel(EXAMPLE_2.W),
        ),
    ),
    conclusions=(
        stated(
            "crossing",
            """let(c=restart(P, (0, 1), 1),
            flow(P, (0, 1), 1) ≈ (0.32436246, 0.36787944)
            and point(c) ≈ (0.32436246, 0.36787944) and angle(c) ≈ 0.79597405)""",
            "On arrival the hidden unit has decayed to 1/e, and the restart puts it back to 1. "
            "So u1' jumps by tanh(1) - tanh(1/e), while u2' stays -1/e.",
            EXAMPLE_2,
        ),
        stated(
            "no-system",
            "not nds(P)",
            "A dynamical system has one velocity at each point. Proposition 3.3 gives this "
            "verdict without the crossing.",
            EXAMPLE_2,
        ),
    ),
    notes=("W has w_13 = 1 here, as the thesis' equations need; see Erratum 2.",),
)
