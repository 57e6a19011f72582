"""An instance of Theorem 3.6, for the system with four equilibria of section 2.3."""

from ands_symbolic.claims.approximation import Approximates, Hints
from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import TAMED_QUARTIC, checked, stated

FOUND = WrittenModel(
    "1.026, -0.372, 3.44, 2.978, 2.494, 0.417",
    "-0.936, 0.5258; 1.536, 2.4248; 1.724, -2.632; 4.877, 1.655",
)
HINTS = Hints(
    region=("-3.27", "3.27"),
    field_error="0.0427",
    gain="2.29",
    width="0.013",
    slices=2,
    margin="0.11",
)

STATEMENT = Statement(
    id="approximation",
    title="An instance of Theorem 3.6",
    says="The system with four equilibria of section 2.3, as Erratum 6 repairs it, is followed to "
    "within ε = 0.1 by an A-NDS with four hidden units, on K = [-3, 3] for |t| ≤ 1/4. "
    "That A-NDS has five equilibria.",
    section="3.3",
    order=30,
    conclusions=(
        checked(
            "flows",
            Approximates(
                target=TAMED_QUARTIC,
                network=FOUND,
                box=("-3", "3"),
                time=("-1/4", "1/4"),
                error="0.098",
                hints=HINTS,
            ),
            "We follow the theorem's proof: confine the trajectories, bound the "
            "difference of the fields there, and apply Lemma 2.1.",
        ),
        stated(
            "five",
            "count(equilibria(mu)) == 5 and count(stable(equilibria(mu))) == 3",
            "The target has four. Far to the right the leak must win, which adds one more.",
            FOUND,
        ),
    ),
    notes=("The weights were found by a numerical search, on which the proof does not rely.",),
)
