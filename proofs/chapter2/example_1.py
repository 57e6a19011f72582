"""Example 1: one trajectory is learnt, and the dynamical system is not."""

from ands_symbolic.proofs.printed import checked

from ...claims.pairs import CrossesItself, IsSystem, Produces
from ...claims.representations import HasField
from ...claims.subjects import Started, WrittenModel
from ...logic.statements import Statement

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
        checked(
            "dynamics",
            HasField(
                WrittenModel(W), ("-u1 - tanh(u3)", "-u2 + tanh(u1)", "-u3 + tanh(u1) - 2 tanh(u3)")
            ),
            "Units 1 and 2 are visible, and unit 3 is hidden.",
        ),
    ),
    conclusions=(
        checked(
            "target",
            Produces(
                Started(W, h="2 x1 + x2"),
                ("-x1 - tanh(2 x1 + x2)", "-x2 + tanh(x1)"),
                state="0, 1, 1",
            ),
            "Row 3 of W is twice row 1 plus row 2, so u3 = 2 u1 + u2 stays true once it is true. "
            "At (0, 1) this h happens to be 1, which is why the constant 1 fits that one "
            "trajectory.",
        ),
        checked(
            "crossing",
            CrossesItself(
                started=CONSTANT,
                start="1/10, -1/20",
                times="0.15052935, 2.85595221",
                point="-0.00843623, -0.03730643",
            ),
            "Here the hidden unit starts at 1 and not at 3/20. The trajectory comes back to a "
            "point with another hidden state, and so with another velocity.",
        ),
        checked(
            "no-system",
            IsSystem(CONSTANT, holds=False),
            "A dynamical system has one velocity at each point. Proposition 3.3 gives this "
            "verdict without the crossing.",
        ),
    ),
    notes=(
        "The thesis shows the crossing in Figure 1. That an affine h repairs the example is "
        "our addition.",
    ),
)
