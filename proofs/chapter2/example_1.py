"""Example 1: one trajectory is learnt, and the dynamical system is not."""

from ands_symbolic.claims.subjects import Started, WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import stated

W = "0, 0, 0, -1; 0, 1, 0, 0; 0, 1, 0, -2"
CONSTANT = Started(W, h="1")

STATEMENT = Statement(
    id="example-1",
    title="A trajectory that crosses itself",
    says="A network with one hidden unit repeats a trajectory of a planar target. If that unit "
    "always starts at 1, another visible trajectory crosses itself, so there is no dynamical "
    "system. If it starts at 2 x1 + x2, the same network produces the target exactly.",
    section="2.3",
    order=20,
    steps=(
        stated(
            "dynamics",
            """field(mu, (u1, u2, u3)) ==
            (-u1 - tanh(u3), -u2 + tanh(u1), -u3 + tanh(u1) - 2 tanh(u3))""",
            "Units 1 and 2 are visible, and unit 3 is hidden.",
            WrittenModel(W),
        ),
    ),
    conclusions=(
        stated(
            "target",
            """member(P) and nds(P) and count(affine_maps(P)) == 1
            and field(P, (x1, x2)) == (-x1 - tanh(2 x1 + x2), -x2 + tanh(x1))
            and hidden(P, (0, 1)) == 1""",
            "Row 3 of W is twice row 1 plus row 2, so u3 = 2 u1 + u2 stays true once it is true. "
            "No other affine h does that. At (0, 1) this h happens to be 1, which is why the "
            "constant 1 fits that one trajectory.",
            Started(W, h="2 x1 + x2"),
        ),
        stated(
            "crossing",
            """let(c=crossing(P, (1/10, -1/20)),
            point(c) ≈ (-0.00843623, -0.03730643) and times(c) ≈ (0.15052935, 2.85595221))""",
            "Here the hidden unit starts at 1 and not at 3/20. The trajectory comes back to a "
            "point with another hidden state, and so with another velocity.",
            CONSTANT,
        ),
        stated(
            "no-system",
            "not nds(P)",
            "A dynamical system has one velocity at each point. Proposition 3.3 gives this "
            "verdict without the crossing.",
            CONSTANT,
        ),
    ),
    notes=(
        "The thesis shows the crossing in Figure 1. That an affine h repairs the example is "
        "our addition.",
    ),
)
