"""Questions on sections 4.3 and 4.4: irreducibility, and uniqueness up to symmetry."""

from ands_symbolic.proofs.questions.asking import ONE_UNIT, THREE_UNITS, TWO_UNITS, ask, fresh, net

# The pair that runs through Proposition 4.4: σ = (1 2 3), and the old unit 1 is flipped.
_MU, _NU = THREE_UNITS, net("1 0 4 -2 -3", "0 5; -1 -2; -1 3")

QUESTIONS = {
    ("prop-4.2", "condition-c"): (
        ask(
            "conditions",
            "Which conditions does μ break?",
            ("C", "condition c"),
            ["Compare each argument with x and with -x.", "A bias makes an argument different."],
            {"C, D": "x + 1 and -x differ by more than a sign.", "none": "tanh(-x) = -tanh(x)."},
            mu=net("0 1 2 3", "1 1; 0 -1"),
        ),
    ),
    ("prop-4.2", "smaller"): (
        fresh(
            "conditions",
            "Which conditions does this new network break?",
            ["Look at the weights for A, and at the arguments for B, C and D."],
            mu=TWO_UNITS,
        ),
    ),
    ("lemma-4.3", "conclusion"): (
        ask(
            "blanks",
            "The lemma needs its hypotheses. Here two arguments are opposite and one is constant. "
            "Complete this relation between 1 and the tanh's.",
            ("2, -3 tanh(2)", "b = 3 tanh(-2), c = 2"),
            ["The terms in x must cancel each other.", "tanh(2) is just a number."],
            {
                "-2, -3 tanh(2)": "tanh is odd, so equal weights cancel here.",
                "2, -6": "The constant term is 3 tanh(2), and not 3 times 2.",
            },
            equations="2 tanh(x - 1) + c*tanh(1 - x) + 3 tanh(2) + b = 0",
            blanks="c b",
        ),
        ask(
            "count",
            "Now let the hypotheses hold. How few hidden units can give the field of μ?",
            ("3", "1 + 2"),
            ["Are any two of the arguments equal or opposite? Is any of them ±x?"],
            {
                "1": "Multiples of x other than ±x give independent terms.",
                "2": "2x + 1 and 2x - 1 are not opposite.",
            },
            mu=net("0 0 1 1 1", "1 2; -1 2; 0 2"),
            of="units",
        ),
    ),
    ("comparing", "partner-weight"): (
        ask(
            "blanks",
            "Compare the coefficients.",
            ("4, -2, 0", "d = 0, c = -2, b = 2^2"),
            ["Find the partner of each term on the right.", "One of them has none."],
            {
                "4, 2, 0": "Opposite arguments have opposite weights.",
                "4, 0, 2": "x + 1 is neither x - 1 nor its negative.",
            },
            equations="4 + 2 tanh(x - 1) = b + c*tanh(1 - x) + d*tanh(x + 1)",
            blanks="b c d",
        ),
    ),
    ("partners-exist", "hidden"): (
        ask(
            "network",
            'Find a counterexample to "without condition A, each hidden unit still has a partner": '
            "a network with the field of μ that breaks condition A alone.",
            (
                "-x + 1 + 2 tanh(x) + 3 tanh(2x + 1) + 0 tanh(5x)",
                "0*tanh(x + 7) - 3 tanh(-2x - 1) + 2 tanh(x) + 1 - x",
            ),
            ["Add a unit that sends nothing. Write its weight 0 out."],
            {"-x + 1 + 2 tanh(x) + 3 tanh(2x + 1) + tanh(5x)": "The new unit must send nothing."},
            mu=ONE_UNIT,
            needs="same; fails A",
        ),
    ),
    ("prop-4.4", "partners"): (
        ask(
            "blanks",
            "Here is a small case. The left side is the hidden part of μ, and the right side is "
            "that of ν. Which weights c and d make them equal for all x?",
            ("-2, -3", "d = -3, c = -4/2"),
            [
                "Find each term's partner: the same argument, or its negative.",
                "tanh(-u) = -tanh(u), so an opposite argument needs the opposite weight.",
            ],
            {
                "2, -3": "-2x - 1 is the opposite of 2x + 1, so the weight changes sign as well.",
                "-2, 3": "3x - 1 is the same on both sides, so its weight keeps its sign.",
            },
            equations="2 tanh(2x + 1) - 3 tanh(3x - 1) = c*tanh(-2x - 1) + d*tanh(3x - 1)",
            blanks="c d",
        ),
    ),
    ("prop-4.4", "visible-part"): (
        ask(
            "conditions",
            "These two have the same field, and yet their visible weights differ. So μ cannot be "
            "irreducible. Which condition does it break?",
            ("C", "c fails"),
            ["Which hidden unit of μ does the work of tanh(x)?"],
            {
                "D": "D compares two hidden units. Here a hidden unit repeats a visible one.",
                "B": "A constant unit would stand in for the bias.",
            },
            mu=net("1 5 3 3", "1 2; 0 -1"),
            nu=ONE_UNIT,
        ),
    ),
    ("prop-4.4", "matching"): (
        ask(
            "matching",
            "These two are irreducible and have the same field. Find σ(1), σ(2) and σ(3).",
            ("2, 3, 1", "[2 3 1]"),
            ["Unit 1 of μ has the argument 2x + 1. Where in ν is that, or its negative?"],
            {"3, 1, 2": "That is the inverse: it says where each unit of ν came from."},
            mu=_MU,
            nu=_NU,
        ),
    ),
    ("prop-4.4", "one-to-one"): (
        ask(
            "network",
            'Find a counterexample to "condition D is not needed": a network with the field of μ '
            "and two hidden units, which both have the one unit of μ as their partner.",
            (
                "-x + 1 + 2 tanh(x) + tanh(2x + 1) - 2 tanh(-2x - 1)",
                "x' = 1 - x + 2 tanh(x) + tanh(-1 - 2x) + 4 tanh(1 + 2x)",
            ),
            [
                "Split 3 tanh(2x + 1) into two terms, and give one of them the opposite argument.",
                "Keep the visible part of μ, and add tanh(2x + 1) + c tanh(-2x - 1). What is c?",
            ],
            {"-x + 1 + 2 tanh(x) + tanh(2x + 1) + 2 tanh(-2x - 1)": "Remember that tanh is odd."},
            mu=ONE_UNIT,
            needs="same; units 2; fails D",
        ),
    ),
    ("prop-4.4", "signs"): (
        ask(
            "flips",
            "Back to our pair, with σ = (1 2 3). For which units k of μ is λ(k) = 1?",
            ("1", "{1}"),
            ["Compare each unit of μ with its partner. Where did the signs change?"],
            {"2": "That is its new label, in ν. λ marks the units by their labels in μ."},
            mu=_MU,
            nu=_NU,
        ),
    ),
    ("prop-4.4", "flip-then-relabel"): (
        ask(
            "element",
            "Put the two together: give a γ with γ(μ) = ν.",
            ("(1 2 3) theta1", "θ_2 ∘ (2 3 1)"),
            [
                "Flip unit 1, and then move 1 to 2, 2 to 3 and 3 to 1.",
                "What acts first is written on the right.",
            ],
            {
                "theta1 (1 2 3)": "That relabels first, then flips by the old label (Erratum 1).",
                "(1 3 2) theta1": "That cycle is the inverse of σ.",
            },
            mu=_MU,
            nu=_NU,
        ),
    ),
    ("prop-4.4", "conclusion"): (
        fresh(
            "element",
            "Now do the whole proof on a new pair: give a γ with γ(μ) = ν.",
            [
                "Find each unit's partner, and note where the signs changed.",
                "Write the relabelling as a cycle, with the flips (by their labels in μ) after it.",
            ],
            mu=net("2 1 1 3 -2", "2 1; 0 4; -1 2"),
        ),
    ),
    ("cor-4.5", "reduced"): (
        ask(
            "count",
            "How few hidden units can give the field of μ?",
            ("1", "3 - 2"),
            ["Merge the two units with opposite arguments. What weight is left?"],
            {"2": "The merged unit is dead, so it goes as well."},
            mu=net("0 1 2 4 2", "1 -3; 0 2; -1 3"),
            of="units",
        ),
    ),
    ("prop-4.6", "free"): (
        ask(
            "network",
            'Find a counterexample to "only the identity fixes a network": one with two hidden '
            "units that γ = θ_1 ∘ θ_2 ∘ σ̃ leaves as it is, where σ exchanges the units.",
            ("-x + tanh(2x) - tanh(-2x)", "3 tanh(1 - x) - 3 tanh(x - 1)"),
            ["γ makes unit 1 the negative of unit 2, in every weight.", "It breaks condition D."],
            {"-x + tanh(2x) + tanh(-2x)": "The outgoing weights must be opposite too."},
            needs="units 2; fixed theta1 theta2 (1 2)",
        ),
    ),
    ("theorem-4.7", "injective"): (
        ask(
            "network",
            'Find a counterexample to "one field means one orbit, irreducible or not": a network '
            "with the field of μ and as many hidden units, which is not in the orbit of μ.",
            ("-x + 2 tanh(2x) - tanh(-2x)", "-x + 3 tanh(2x) + 0 tanh(x + 1)"),
            ["μ is reducible. Share its total weight out in another way."],
            {
                "-x - tanh(-2x) + 2 tanh(2x) + 1": "The bias belongs to the field.",
                "-x + tanh(-2x) + 4 tanh(2x) + tanh(x)": "The visible weight belongs to the field.",
            },
            mu=net("0 0 4 1", "0 2; 0 -2"),
            needs="same; units 2; unrelated",
        ),
    ),
    ("theorem-4.7", "dimensions"): (
        ask(
            "blanks",
            "Wv has n rows of 1 + n + r weights, and A has r rows of 1 + n. By how much does one "
            "more hidden unit raise the dimension?",
            ("2n + 1", "n + (n + 1)"),
            ["Count the weights into the new unit, its bias, and the weights out of it."],
            {"2n": "The unit has a bias too."},
            equations="n*(2 + n + r) + (r + 1)*(1 + n) = n*(1 + n + r) + r*(1 + n) + c",
            blanks="c",
            letters="n",
        ),
    ),
}
