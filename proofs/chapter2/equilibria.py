"""Section 2.3: networks that reach the bounds of 3 and 9 equilibria."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import stated

STATEMENT = Statement(
    id="equilibria",
    title="Networks with 3 and 9 equilibria",
    says="With g = tanh, one unit can have 3 equilibria, and two coupled units can have 9.",
    section="2.3",
    order=10,
    conclusions=(
        stated(
            "three",
            "count(equilibria(mu)) == 3 and count(stable(equilibria(mu))) == 2",
            "The curve 2 tanh(u) is steeper than the line u at 0, and then flattens. So they "
            "meet at 0 and once on each side.",
            WrittenModel("0, 2"),
        ),
        stated(
            "nine",
            "count(equilibria(mu)) == 9 and count(stable(equilibria(mu))) == 4",
            "Two such units have 3 times 3 equilibria, and a weak coupling only moves them.",
            WrittenModel("0, 3, 1/2; 0, -1/2, 3"),
        ),
    ),
    notes=(
        "Section 2.3 cites Beer (1995) for these numbers as upper bounds. What is checked "
        "here is that they are reached. For the bound of 3, see Erratum 7.",
    ),
)
