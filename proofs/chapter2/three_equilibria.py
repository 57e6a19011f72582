"""The repair of Erratum 7: one unit with a sigmoid has at most three equilibria."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce


def at_most_three(activation: str) -> str:
    zeros = ", ".join(f"-t{k} / tau + c * {activation}(t{k}) + B == 0" for k in range(1, 5))
    return f"forall(c, B, t1, t2, t3, t4, implies({zeros}, not t1 < t2 < t3 < t4))"


STATEMENT = Statement(
    id="three-equilibria",
    title="One unit has at most 3 equilibria",
    says="If g is tanh or the logistic function, then -t/τ + c g(t) + B has at most three zeros, "
    "whatever the weight c and the bias B.",
    section="2.3",
    order=5,
    steps=(
        deduce(
            "positive-slope",
            "forall(t, velocity(tanh_curve, t) > 0)",
            "The derivative 1 - tanh² is positive.",
            "tanh-slope[t=t]; tanh-range[t=t]",
        ),
        deduce(
            "increasing",
            "forall(s, t, implies(s < t, tanh(s) < tanh(t)))",
            "So tanh increases.",
            "mean-value[chi=tanh_curve, s=s, t=t]; positive-slope; tanh-as-curve",
        ),
        compute(
            "derivative",
            "forall(c, B, t, velocity(one_unit(c, B), t) == c * (1 - tanh(t) * tanh(t)) - 1 / tau)",
            "Differentiate the field f of one unit.",
            "tanh-and-line; tanh-slope",
        ),
        deduce(
            "rolle",
            """forall(c, B, s, t, implies(
                s < t, one_unit(c, B)(s) == 0, one_unit(c, B)(t) == 0,
                exists(s1, s < s1 < t and velocity(one_unit(c, B), s1) == 0)))""",
            "Between two zeros of f lies one of f'. This is Rolle's theorem.",
            "mean-value[chi=one_unit(c, B), s=s, t=t]",
        ),
        deduce(
            "opposite",
            """forall(c, B, s, t, implies(
                s < t, velocity(one_unit(c, B), s) == 0, velocity(one_unit(c, B), t) == 0,
                tanh(s) < 0 < tanh(t)))""",
            "At two zeros of f', tanh² has one value and tanh has two. So they are opposite, and "
            "there is no room for a third zero.",
            "derivative[c=c, B=B, t=s]; derivative[c=c, B=B, t=t]; increasing[s=s, t=t]; "
            "positive-tau",
        ),
        deduce(
            "no-fourth",
            """forall(c, B, t1, t2, t3, t4, implies(
                one_unit(c, B)(t1) == 0, one_unit(c, B)(t2) == 0, one_unit(c, B)(t3) == 0,
                one_unit(c, B)(t4) == 0, not t1 < t2 < t3 < t4))""",
            "Four zeros of f would give three of f'.",
            "rolle[c=c, B=B, s=t1, t=t2]; rolle[c=c, B=B, s=t2, t=t3]; "
            "rolle[c=c, B=B, s=t3, t=t4]; opposite[c=c, B=B]",
        ),
        compute(
            "written-out",
            "forall(c, B, t, one_unit(c, B)(t) == -t / tau + c * tanh(t) + B)",
            "That is the field with g = tanh.",
            "tanh-and-line; tanh-as-curve",
        ),
        compute(
            "halved",
            """forall(c, B, t, 2 * one_unit(c / 4, c / 4 + B / 2)(t / 2)
                == -t / tau + c * logistic(t) + B)""",
            "A logistic unit is a tanh unit in the variable t/2.",
            "written-out; sigmoids/as-tanh",
        ),
    ),
    conclusions=(
        deduce(
            "tanh",
            at_most_three("tanh"),
            "So there are no four equilibria with tanh.",
            "no-fourth[c=c, B=B, t1=t1, t2=t2, t3=t3, t4=t4]; written-out[c=c, B=B]",
        ),
        deduce(
            "logistic",
            at_most_three("logistic"),
            "Nor are there with the logistic function.",
            "no-fourth[c=c / 4, B=c / 4 + B / 2, t1=t1 / 2, t2=t2 / 2, t3=t3 / 2, t4=t4 / 2]; "
            + "; ".join(f"halved[c=c, B=B, t=t{k}]" for k in range(1, 5)),
        ),
    ),
    notes=("The thesis cites this bound. The proof is ours.",),
)
