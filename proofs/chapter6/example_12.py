"""Example 12: a ring of three units, identified by either of two trajectories."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import stated

RING = WrittenModel("0, 0, 0, -1; 0, 1, 0, 0; 0, 0, 1, 0", tau="5")

STATEMENT = Statement(
    id="example-12",
    title="A limit cycle, identified",
    says="A ring of three units with one inhibiting link has a limit cycle. Each of the two "
    "trajectories in Figure 8 converges to it, and identifies the network.",
    section="6.1",
    order=40,
    steps=(
        stated(
            "dynamics",
            """field(mu, (u1, u2, u3)) ==
            (-u1/5 - tanh(u3), -u2/5 + tanh(u1), -u3/5 + tanh(u2))""",
            "Unit 1 excites unit 2, which excites unit 3, which inhibits unit 1.",
            RING,
        ),
        stated(
            "invariant-line",
            """let(p=(1, -1, 1), dim_V(mu, p) == 2
            and not identify_weights(mu, p) and not identify(mu, p))""",
            "Not every start will do. A trajectory that starts on the line (s, -s, s) never "
            "leaves it.",
            RING,
        ),
    ),
    conclusions=(
        stated(
            "cycle",
            """let(c=cycle(mu, (2.69791, 2.071332, 0), section="u3 = 0", period=16.286852),
            stable(c) and point(c) ≈ (2.697910, 2.071332, 0.000000) and period(c) ≈ 16.286852
            and attracts(c, (-3.5, 0.5, 3.2), (0.1, 0.2, 0)))""",
            "The thesis cites the theory of cyclic feedback systems for this. Here the orbit is "
            "enclosed directly, and both trajectories of Figure 8 are followed into a part of the "
            "section that the return map contracts.",
            RING,
        ),
        stated(
            "dimensions",
            """forall(p in {(-3.5, 0.5, 3.2), (0.1, 0.2, 0)},
            dim_V(mu, p) == 4
            and identify_weights(mu, p) and identify(mu, p))""",
            "V is all of R⁴, so Corollary 6.2 applies.",
            RING,
        ),
    ),
    notes=(
        "The copy that we read has u2 on the left of the third equation too. W shows that it "
        "is u3.",
    ),
)
