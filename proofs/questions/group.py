"""Questions on sections 4.1 and 4.2: the symmetric transformations and their group."""

from ands_symbolic.proofs.questions.asking import ONE_UNIT, THREE_UNITS, TWO_UNITS, ask, fresh, net

_FOLLOW = "Follow one unit at a time through the factors, from right to left."
_NORMAL = "Write this product with the sign changes on the left and one relabelling on the right."

QUESTIONS = {
    ("unit-by-unit", "field"): (
        ask(
            "network",
            "μ has Wv = (1 2 3) and A = (1 2). Write down, unit by unit, the network with "
            "Wv = (1 2 -3) and A = (-1 -2).",
            ("-x + 1 + 2 tanh(x) - 3 tanh(-2x - 1)", "1 - x + 2 tanh(x) - 3 tanh(-(1 + 2x))"),
            ["In both matrices the bias comes first.", "The leak -x is in no matrix."],
            {"-x + 1 + 2 tanh(x) - 3 tanh(-x - 2)": "A row of A is the bias, and then the slope."},
            mu=ONE_UNIT,
            needs="image theta1",
        ),
    ),
    ("finite-sums", "added"): (
        ask(
            "blanks",
            "Adding v to the first weight changes the sum by c. What is c?",
            ("v*tanh(x + 1)", "-tanh(-1 - x) v"),
            ["The second term is the same on both sides."],
            {"v": "A weight counts through its term's tanh."},
            equations="(2 + v)*tanh(x + 1) + tanh(3y) = 2 tanh(x + 1) + tanh(3y) + c",
            blanks="c",
            letters="v x",
        ),
    ),
    ("symmetries", "odd"): (
        ask(
            "blanks",
            "Change the sign of everything that goes into a hidden unit. Which outgoing weight c "
            "keeps its term as it was?",
            ("-w", "w - 2w"),
            ["tanh(-u) = -tanh(u)."],
            {"w": "tanh is odd, and not even: the sign comes out of it."},
            equations="w*tanh(a*x + b) = c*tanh(-a*x - b)",
            blanks="c",
            letters="w",
        ),
    ),
    ("symmetries", "theta"): (
        ask(
            "network",
            "Write down θ_2(μ).",
            (
                "-x + tanh(x) + 2 tanh(3x - 1) - 5 tanh(-x - 2)",
                "x' = tanh(x) - x + 2*tanh(3*(x - 1/3)) - 5*tanh(-(2 + x))",
            ),
            ["Only unit 2 changes.", "Negate its weight, its slope and its bias."],
            {"-x + tanh(x) + 2 tanh(3x - 1) - 5 tanh(-x + 2)": "The unit's bias changes sign too."},
            mu=TWO_UNITS,
            needs="image theta2",
        ),
    ),
    ("generators", "relabel"): (
        fresh(
            "element",
            "Give a product of generators that turns μ into ν.",
            ["See first whether the units changed places.", "Then flip those with the wrong sign."],
            mu=TWO_UNITS,
        ),
    ),
    ("moves", "past-flips"): (
        ask(
            "normal-form",
            _NORMAL,
            ("theta2 (1 2 3)", "θ₂ ∘ (2 3 1)"),
            [_FOLLOW, "Unit 1 is flipped. Which label does it get?"],
            {"theta1 (1 2 3)": "The sign change has to follow its unit to the new label."},
            product="(1 2 3) theta1",
            units="3",
        ),
    ),
    ("absorption", "after-relabel"): (
        ask(
            "normal-form",
            _NORMAL,
            ("theta3 (1 3 2)", "(3 2 1) then flip 3"),
            [_FOLLOW, "Unit 1 goes to place 2, is flipped there, and goes on to place 3."],
            {"theta3 (1 2 3)": "Of two relabellings, the right one acts first."},
            product="(2 3) theta2 (1 2)",
            units="3",
        ),
    ),
    ("normal-order", "longer-form"): (
        ask(
            "normal-form",
            _NORMAL,
            ("theta1 theta2", "θ_2 ∘ θ_1 ∘ id"),
            [_FOLLOW, "The two exchanges cancel. Do the two sign changes hit the same unit?"],
            {"id": "Between the two sign changes, the units change places."},
            product="theta1 (1 2) theta1 (1 2)",
            units="2",
        ),
    ),
    ("flip-products", "last"): (
        ask(
            "element",
            "Turn μ into ν, one sign change at a time.",
            ("theta1 theta3", "flip 3 then flip 1"),
            ["Compare the units place by place."],
            {"theta3": "More than one unit changed."},
            mu=THREE_UNITS,
            nu=net("1 0 -2 -3 -4", "-1 -2; -1 3; 0 -5"),
        ),
    ),
    ("prop-4.1", "conjugate"): (
        ask(
            "normal-form",
            _NORMAL,
            ("theta1 theta3 (1 3 2)", "θ{3,1} ∘ σ̃ with σ = (2 1 3)"),
            [_FOLLOW, "Replace each theta_l by theta_σ(l) as it moves to the left."],
            {"theta2 theta3 (1 3 2)": "Use σ, and not its inverse: σ takes 1 to 3, and 2 to 1."},
            product="(1 3 2) theta1 theta2",
            units="3",
        ),
    ),
    ("prop-4.1", "distinct"): (
        ask(
            "count",
            "How many different networks does the group make of μ, counting μ?",
            ("48", "2^3 * 6"),
            ["Choose an order of the three units, and then a sign for each."],
            {"6": "That counts the relabellings alone.", "14": "The choices multiply."},
            mu=THREE_UNITS,
            of="orbit",
        ),
    ),
    ("prop-4.1", "not-commutative"): (
        ask(
            "commutator",
            'Find a counterexample to "with three hidden units, the group is commutative".',
            ("theta1; (1 3)", "(1 2); (2 3)"),
            ["Flip a unit, and move it."],
            {"theta1; (2 3)": "The relabelling has to move the unit that is flipped."},
            units="3",
        ),
    ),
    ("group-action", "same-system"): (
        ask(
            "network",
            "Write down γ(μ) for γ = θ_1 ∘ σ̃, where σ exchanges the two units.",
            (
                "-x + tanh(x) - 5 tanh(-x - 2) + 2 tanh(3x - 1)",
                "-5 tanh(-(x + 2)) + 2 tanh(-1 + 3x) + tanh(x) - x",
            ),
            ["σ̃ acts first.", "Then flip the unit that has come to place 1."],
            {"-x + tanh(x) + 5 tanh(x + 2) - 2 tanh(1 - 3x)": "That flips before it exchanges."},
            mu=TWO_UNITS,
            needs="image theta1 (1 2)",
        ),
    ),
}
