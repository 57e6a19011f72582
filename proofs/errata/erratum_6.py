"""Erratum 6: the quartic of section 2.3 is no dynamical system."""

from ands_symbolic.proofs.chapter2.tamed_quartic import COMPLETE, ZEROS
from ands_symbolic.proofs.printed import QUARTIC, TAMED_QUARTIC, argued, stated
from ands_symbolic.proofs.writing import deduce

from ...logic.statements import Statement

STATEMENT = Statement(
    id="erratum-6",
    title="The quartic field blows up",
    says="Section 2.3 offers x' = (x² - 1)(x² - 4) as a dynamical system with four equilibria. It "
    "is none, since a solution ends in finite time. Divided by 1 + x⁴ it is one, with the "
    "same equilibria.",
    section="2.3",
    repairs="equilibria",
    steps=(
        stated(
            "bounded",
            f"forall(x, -5 < {TAMED_QUARTIC} < 5)",
            "The quotient is defined and bounded on the whole line.",
        ),
        stated(
            "same-signs",
            "forall(x, 1 + x^4 > 0)",
            "So the division changes no sign, and no zero.",
        ),
        stated(
            "clock",
            f"""forall(x >= 3, let(f={QUARTIC},
            t=log(5(x - 2)(x + 1)^2/(4(x + 2)(x - 1)^2))/12,
            f > 0 and derivative(t, x) == 1/f and value(t, x, 3) == 0
            and limit(t, x) == log(5/4)/12))""",
            "Separating the variables in x' = f, from the start 3, gives this t.",
        ),
    ),
    conclusions=(
        argued(
            "counterexample",
            "The solution from 3 tends to infinity at the time log(5/4)/12",
            "The solution is the inverse of t, so it reaches each larger x at that time, and ends "
            "at the limit of t. A dynamical system would have a state at every time.",
            "clock",
        ),
        deduce(
            "repair",
            f"{COMPLETE} and {ZEROS}",
            "A solution moves at most 5 in each unit of time, so none can leave for infinity in "
            "finite time. The equilibria are still ±1 and ±2.",
            "tamed-quartic",
        ),
    ),
    notes=(
        "“A system with four equilibria” proves the repair, and “An instance of Theorem 3.6” "
        "gives an A-NDS that follows the repaired system.",
    ),
)
