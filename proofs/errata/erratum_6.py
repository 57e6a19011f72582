"""Erratum 6: the quartic of section 2.3 is no dynamical system."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.chapter2.quartic_escapes import LASTS
from ands_symbolic.proofs.chapter2.tamed_quartic import COMPLETE, ZEROS
from ands_symbolic.proofs.printed import QUARTIC, TAMED_QUARTIC, stated
from ands_symbolic.proofs.writing import deduce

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
    ),
    conclusions=(
        deduce(
            "counterexample",
            f"forall(chi, implies(chi(0) == 3, not {LASTS}))",
            "No solution from 3 lasts until the time 1. A dynamical system would have a state at "
            "every time.",
            "quartic-escapes[chi=chi]",
        ),
        stated(
            "clock",
            f"""forall(x >= 3, let(f={QUARTIC},
            t=log(5(x - 2)(x + 1)^2/(4(x + 2)(x - 1)^2))/12,
            f > 0 and derivative(t, x) == 1/f and value(t, x, 3) == 0
            and limit(t, x) == log(5/4)/12))""",
            "Separating the variables in x' = f, from the start 3, gives this t.",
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
        "The formal claim is that the solution does not last until the time 1. That it ends just "
        "at log(5/4)/12, as the inverse of the function t above, is not part of it.",
        "“A system with four equilibria” proves the repair, and “An instance of Theorem 3.6” "
        "gives an A-NDS that follows the repaired system.",
    ),
)
