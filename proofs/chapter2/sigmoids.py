"""The logistic function in terms of tanh."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce

STATEMENT = Statement(
    id="sigmoids",
    title="The logistic function and tanh",
    says="The logistic function of t is (1 + tanh(t/2))/2. So changing the sign of its argument "
    "turns its value v into 1 - v.",
    section="2.3",
    order=2,
    steps=(
        compute(
            "exponentials",
            "forall(t, implies(1 + exp(-t) > 0, logistic(t) == (1 + tanh(t / 2)) / 2))",
            "Write tanh with exponentials.",
            "logistic-function",
        ),
    ),
    conclusions=(
        deduce(
            "as-tanh",
            "forall(t, logistic(t) == (1 + tanh(t / 2)) / 2)",
            "The denominator is always positive.",
            "exponentials[t=t]; exponential",
        ),
        compute(
            "reflection",
            "forall(t, v, logistic(t) * v == logistic(-t) * -v + v)",
            "Since tanh is odd, a logistic unit may change all its signs, if its old outgoing "
            "weights v are added to the bias.",
            "as-tanh",
        ),
    ),
)
