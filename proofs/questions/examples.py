"""Questions on the thesis' examples, and on the errata.

Each comes before the step that would give its answer away, or asks for something more.
"""

from ands_symbolic.proofs.questions.asking import (
    EXAMPLE_3,
    EXAMPLE_3_TILDE,
    EXAMPLE_4,
    EXAMPLE_11,
    EXAMPLE_12,
    ONE_UNIT,
    ask,
    fresh,
    net,
)

QUESTIONS = {
    ("erratum-7", "logistic"): (
        ask(
            "blanks",
            "Write a logistic unit with tanh.",
            ("2, 2, 3", "b = 4/2, w = 2, a = 6/2"),
            ["Put u = 6x in the identity, and multiply by 4."],
            {"2, 2, 6": "The argument is halved as well."},
            equations="4 sigmoid(6x) = b + w*tanh(a*x)",
            blanks="b w a",
        ),
    ),
    ("erratum-3", "as-printed"): (
        ask(
            "numbers",
            "Take L = eps = 1. Find a time T and an error delta that the printed bound allows, "
            "and for which Lemma 2.1 promises no distance below 1.",
            ("1, 0.9", "T = 2, delta = 1/3"),
            ["At T = 1 the printed bound is 1, and exp(T) - 1 is about 1.7."],
            {"1, 1/2": "That error is below the repaired bound too."},
            wanted="T > 0; delta < 1/exp(T - 1); delta*(exp(T) - 1) > 1",
            blanks="T delta",
        ),
    ),
    ("example-3", "map-tilde"): (
        ask(
            "blanks",
            "The right side is the hidden part of the second network. Which weights make it equal "
            "to that of the first?",
            ("-2, -1", "d = -1, c = -2"),
            ["Find each term's partner, and use that tanh is odd."],
            {"2, -1": "-3x + 1 is the opposite of 3x - 1."},
            equations="-tanh(2x + 1) + 2 tanh(3x - 1) = c*tanh(-3x + 1) + d*tanh(2x + 1)",
            blanks="c d",
        ),
    ),
    ("example-3", "conclusion"): (
        ask(
            "element",
            "ν is the thesis' second network. Give a γ with γ(μ) = ν.",
            ("theta1 (1 2)", "σ̃ ∘ θ_2"),
            ["The units change places, and one of them changes sign."],
            {"theta2 (1 2)": "After the exchange, the unit to flip has the label 1."},
            mu=EXAMPLE_3,
            nu=EXAMPLE_3_TILDE,
        ),
    ),
    ("example-4", "map"): (
        ask(
            "conditions",
            "Which conditions of irreducibility does μ break?",
            ("D", "only d"),
            ["Compare the two arguments."],
            {"C": "C is about ±x alone.", "none": "-2x + 1 = -(2x - 1)."},
            mu=EXAMPLE_4,
        ),
        ask(
            "network",
            "Write a network with the field of μ and one hidden unit.",
            ("-x + 5 + tanh(x) - tanh(2x - 1)", "5 - x + tanh(x) + tanh(1 - 2x)"),
            ["Write both hidden terms with the argument 2x - 1, and add them."],
            {
                "-x + 5 + tanh(x) + 5 tanh(2x - 1)": "Opposite arguments subtract their weights.",
                "-x + 5 + tanh(x) + 2 tanh(2x - 1) + 3 tanh(-2x + 1)": "That is μ itself.",
            },
            mu=EXAMPLE_4,
            needs="same; units 1",
        ),
    ),
    ("erratum-5", "repair"): (
        ask(
            "commutator",
            "Show it: find two elements for two hidden units that do not commute.",
            ("theta1; (1 2)", "θ_2 ∘ σ̃, θ_1"),
            ["Sign changes commute with each other, so you need the exchange."],
            {"theta1 theta2; (1 2)": "Flipping both units looks the same in either order."},
            units="2",
        ),
    ),
    ("example-5", "elements"): (
        ask(
            "network",
            "Write down θ_1(μ).",
            ("-x + 1 + 2 tanh(x) - 3 tanh(-2x - 1)", "1 - x - 3 tanh(-(1 + 2x)) + 2 tanh(x)"),
            ["Only the hidden unit changes: its weight, its slope and its bias."],
            {"-x + 1 - 2 tanh(x) - 3 tanh(-2x - 1)": "The visible unit is not flipped."},
            mu=ONE_UNIT,
            needs="image theta1",
        ),
    ),
    ("example-6", "elements"): (
        ask(
            "normal-form",
            "Which of the eight is this product? Write σ̃ as (1 2).",
            ("theta2", "θ₂"),
            ["Follow unit 2 through the three factors, from right to left."],
            {"theta1": "Between the exchanges, place 1 holds the old unit 2."},
            product="(1 2) theta1 (1 2)",
            units="2",
        ),
    ),
    ("example-7", "set"): (
        ask(
            "network",
            'Find a counterexample to "for one hidden unit, A and B are enough": a network with '
            "one hidden unit that breaks C alone.",
            ("-x + 2 tanh(-x)", "1 - x + tanh(x) - tanh(-x)/3"),
            ["tanh(x) is the visible unit. Which other argument does C forbid?"],
            {"-x + tanh(x + 1)": "With a bias, the unit is no copy of the visible one."},
            needs="units 1; fails C",
        ),
    ),
    ("example-8", "set"): (
        fresh(
            "conditions",
            "Which conditions does this new network break?",
            ["Go through the four lines above."],
            mu=ONE_UNIT,
        ),
    ),
    ("erratum-1", "as-printed"): (
        ask(
            "element",
            "ν is the network that the proof should reach. Repair γ, so that γ(μ) = ν.",
            ("(1 2) theta2", "theta1 (1 2)"),
            ["Flip unit 2 while it still has that label."],
            {"theta2 (1 2)": "That is the printed γ."},
            mu=EXAMPLE_3,
            nu=EXAMPLE_3_TILDE,
        ),
    ),
    ("example-9", "irreducible"): (
        ask(
            "network",
            "μ is that minimal network. Write down another one with its field.",
            ("-x + 5 + tanh(x) + tanh(-2x + 1)", "tanh(1 - 2x) + tanh(x) + 5 - x"),
            ["By Proposition 4.4, it is γ(μ) for some γ."],
            {"-x + 5 + tanh(x) - tanh(2x - 1)": "Apply θ_1 to it."},
            mu=net("5 1 -1", "-1 2"),
            needs="same; irreducible; other",
        ),
    ),
    ("example-10", "irreducible"): (
        ask(
            "count",
            "This network has one more hidden unit than Example 3. How many minimal "
            "representations does its A-NDS have?",
            ("2", "2^1 * 1"),
            ["Reduce it first. Only then count."],
            {"48": "The network is reducible.", "8": "The merged unit is dead."},
            mu=net("1 3 -1 2 2", "1 2; -1 3; 1 -3"),
            of="minimal",
        ),
    ),
    ("example-11", "dynamics"): (
        ask(
            "count",
            "What is dim V for the trajectory from (-3, 3)?",
            ("2", "3 - 1"),
            ["The trajectory stays on the line y = -x, and tanh is odd."],
            {"3": "On this line tanh(y) = -tanh(x).", "1": "tanh(x) is not constant on it."},
            mu=EXAMPLE_11,
            of="dimensions",
            start="-3, 3",
        ),
        ask(
            "start",
            "Find a point whose trajectory identifies the network.",
            ("1, 2", "sqrt(2), -1"),
            ["By Lemma 4.3, x and y must be neither 0, nor equal, nor opposite."],
            {"2, 2": "On the diagonal, both units do the same."},
            mu=EXAMPLE_11,
            dimension="3",
        ),
    ),
    ("example-12", "dynamics"): (
        ask(
            "start",
            'Find a counterexample to "each trajectory that moves identifies this network": a '
            "point from which dim V = 2.",
            ("1, -1, 1", "-2, 2, -2"),
            ["Look for a line that trajectories cannot leave.", "Try signs in (s, ±s, ±s)."],
            {"1, 1, 1": "The inhibiting link drives x away from y and z."},
            mu=EXAMPLE_12,
            dimension="2",
        ),
    ),
    ("erratum-9", "copy"): (
        ask(
            "row",
            "Find a nonzero row that is orthogonal to V. Does adding it change the field?",
            ("0, 1, -1", "0, -3, 3"),
            ["Two of the three entries are always equal."],
            {"0, 1, 1": "That adds 2 tanh(x) to the field."},
            mu=net("0 0 0", "0 1"),
            start="1",
        ),
    ),
}
