"""Erratum 7: the bound of three equilibria needs more than a bounded activation."""

from ands_symbolic.claims.subjects import WrittenSystem
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.chapter2.three_equilibria import at_most_three
from ands_symbolic.proofs.printed import stated
from ands_symbolic.proofs.writing import deduce

STATEMENT = Statement(
    id="erratum-7",
    title="A bounded g allows more equilibria",
    says="Section 2.3 says that one unit has at most 3 equilibria, while g may be any bounded, "
    "smooth function that is not constant. With g = sin there can be 11. The bound holds for "
    "tanh and the logistic function.",
    section="2.3",
    repairs="equilibria",
    steps=(
        stated(
            "curvature",
            """forall(k, w, b, u, let(f=-k*u + w*tanh(u) + b,
            derivative(f, u, order=2) == -2w*tanh(u)*(1 - tanh(u)^2)))""",
            "This f is the field of one unit with g = tanh, and k = 1/τ.",
        ),
        stated(
            "one-inflection",
            "forall(w != 0, u != 0, -2w*tanh(u)*(1 - tanh(u)^2) != 0)",
            "So f'' has one zero, unless w = 0.",
        ),
        stated(
            "logistic",
            "forall(u, 1/(1 + exp(-u)) == (1 + tanh(u/2))/2)",
            "So a logistic unit is a tanh unit in the variable u/2.",
        ),
    ),
    conclusions=(
        stated(
            "counterexample",
            "count(equilibria(S)) == 11",
            "sin is bounded, smooth and not constant, so the thesis allows it as g.",
            WrittenSystem("-u + 20 sin(u)"),
        ),
        deduce(
            "repair",
            f"{at_most_three('tanh')} and {at_most_three('logistic')}",
            "By Rolle's theorem, four zeros of f would give three of f'. But f' turns only once, "
            "so it has at most two. See “One unit has at most 3 equilibria”.",
            "three-equilibria",
        ),
    ),
    notes=(
        "The repair uses the single inflection point of these two sigmoids. It is not enough "
        "that g rises.",
    ),
)
