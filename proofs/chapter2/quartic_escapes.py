"""The counterexample of Erratum 6: a solution of the quartic of section 2.3 does not last."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose


def _obeys(time: str) -> str:
    square = f"chi({time}) * chi({time})"
    return f"velocity(chi, {time}) == ({square} - 1) * ({square} - 4)"


LASTS = f"forall(t, implies(0 <= t <= 1, {_obeys('t')}))"

STATEMENT = Statement(
    id="quartic-escapes",
    title="A solution that does not last",
    says="No curve that starts at 3 obeys x' = (x² - 1)(x² - 4) at all times from 0 to 1.",
    section="2.3",
    order=6,
    fixed="chi",
    hypotheses=given(start="chi(0) == 3"),
    steps=(
        suppose("lasts", LASTS, "Suppose that χ does. We compare it with 5/(2(1 - t))."),
        choose(
            "meeting",
            "s",
            "0 <= s <= 1 and shortfall(chi)(s) == 0 and velocity(shortfall(chi), s) >= 0",
            "χ starts above that function, which has a pole at 1. So they meet for a first time, "
            "and there the shortfall is not falling.",
            "start; falling-short[chi=chi, t=0]; falling-short[chi=chi, t=1]; "
            "first-zero[chi=shortfall(chi), t=1]",
        ),
        compute(
            "rate",
            "velocity(shortfall(chi), s) == 2 * chi(s) - 2 * (1 - s) * velocity(chi, s)",
            "Differentiate the shortfall.",
            "falling-short",
        ),
        deduce(
            "high",
            "2 * (1 - s) * chi(s) == 5 and 2 * chi(s) >= 5",
            "At the meeting, χ is at least 5/2.",
            "meeting; falling-short[chi=chi, t=s]",
        ),
        deduce(
            "fast",
            "velocity(chi, s) > chi(s) * chi(s)",
            "From 5/2 on the quartic exceeds the square, so χ rises faster than χ².",
            "lasts[t=s]; high",
        ),
        deduce(
            "absurd",
            "False",
            "Then the rate of the shortfall is less than 2χ - 5χ, so it is falling after all.",
            "meeting; rate; high; fast",
        ),
    ),
    conclusions=(
        deduce("conclusion", f"not {LASTS}", "So no such curve exists.", "absurd", closes="lasts"),
    ),
)
