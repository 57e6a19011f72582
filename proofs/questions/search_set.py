"""Questions on chapter 5: the set B, and the four operations."""

from ands_symbolic.proofs.questions.asking import THREE_UNITS, TWO_UNITS, ask, fresh, net

_ORDER = "Rows are compared bias first: 3x - 1 is the row (-1, 3), and comes before (0, 2)."
_B = "In B each weight is positive, and the rows (bias, slope) increase."
_REDUCE = "Reduce this new network, one operation at a time."

QUESTIONS = {
    ("turning-point", "conclusion"): (
        ask(
            "numbers",
            "Mark each k from 0 to 10 that has k² < 30. Find a j at which the run of marks ends.",
            ("5", "j = 10/2"),
            ["j is marked, and j + 1 is not."],
            {"6": "6 is the first number without a mark.", "4": "5 is marked too."},
            wanted="j^2 < 30; (j + 1)^2 >= 30",
            blanks="j",
            whole="yes",
        ),
    ),
    ("sorting", "inserted"): (
        ask(
            "element",
            f"The first two rows are sorted. Give the relabelling that inserts the third. {_B}",
            ("(2 3)", "swap 3 2"),
            [_ORDER, "The third row is (0, 5). Which rows come before it?"],
            {"id": "Its slope is the largest, but the bias is compared first."},
            mu=net("0 0 1 1 1", "-1 3; 2 1; 0 5"),
            into="B",
        ),
    ),
    ("inversions", "conclusion"): (
        ask(
            "matching",
            "ν lists the units of μ in another order, so σ puts some pair out of order. Find σ.",
            ("1, 3, 2", "(2 3)"),
            ["Look for each unit of μ in ν."],
            {"1, 2, 3": "Only the identity keeps every pair in order, and ν is not μ."},
            mu=THREE_UNITS,
            nu=net("1 0 2 4 -3", "1 2; 0 5; -1 3"),
        ),
    ),
    ("lemma-5.2", "ranks"): (
        ask(
            "element",
            f"Give a relabelling that takes μ into B. {_B}",
            ("(1 3 2)", "(1 2) (1 3)"),
            [_ORDER, "The row of unit 1 is the largest, so it goes to place 3."],
            {
                "(1 2 3)": "That is the inverse. σ(k) is the place to which unit k goes.",
                "id": "The bias is compared first, and the slope only if the biases are equal.",
            },
            mu=net("0 0 1 2 3", "1 2; -1 3; -1 4"),
            into="B",
        ),
    ),
    ("lemma-5.3", "negative"): (
        ask(
            "element",
            "With two states, a unit's weights form a column, and its first nonzero entry must be "
            "positive. Which sign changes make that so for every unit of μ?",
            ("theta2", "(1 3) theta2"),
            ["Look at the first entry, and at the second only where the first is 0."],
            {
                "theta1 theta2": "A negative entry after a positive one does no harm.",
                "id": "Where the first entry is 0, the second decides.",
            },
            mu=net("0 0 0 1 0 0; 0 0 0 -4 -2 3", "1 1 0; 0 1 1; 0 2 -1"),
            into="C",
        ),
    ),
    ("lemma-5.4", "rows"): (
        ask(
            "network",
            'μ is in B. Find a counterexample to "positive weights alone single out one '
            'representation": an irreducible one with its field and positive weights, outside B.',
            (
                "-x + tanh(x) + 5 tanh(x + 2) + 2 tanh(3x - 1)",
                "5 tanh(2 + x) + tanh(x) + 2 tanh(-1 + 3x) - x",
            ),
            ["No sign may change. What else can the group do?"],
            {"-x + tanh(x) + 2 tanh(3x - 1) + 5 tanh(x + 2)": "That is μ. Change the order."},
            mu=TWO_UNITS,
            needs="same; positive; unsorted",
        ),
    ),
    ("theorem-5.1", "flipped"): (
        ask(
            "network",
            f"Write down the one representation in B that has the field of μ. {_B}",
            (
                "-x + 1 + 2 tanh(-3x - 2) + tanh(2x - 1)",
                "x' = 2*tanh(-(3x + 2)) + tanh(2*(x - 1/2)) + 1 - x",
            ),
            ["Flip first, since that changes the row.", _ORDER],
            {"-x + 1 + tanh(2x - 1) + 2 tanh(-3x - 2)": "Sort after flipping, and not before."},
            mu=net("1 0 1 -2", "-1 2; 2 3"),
            needs="same; canonical",
        ),
    ),
    ("theorem-5.1", "surjective"): (
        fresh(
            "element",
            f"Give the γ that takes this new network into B. {_B}",
            ["Flip the units with a negative weight, and then sort the new rows.", _ORDER],
            mu=THREE_UNITS,
            into="B",
        ),
    ),
    ("operation-1", "same-field"): (
        ask(
            "conditions",
            "With two states, each hidden unit has two outgoing weights. Which conditions fail?",
            ("none", "irreducible"),
            ["A unit is dead only if it sends nothing to any visible unit."],
            {"A": "One zero is not enough: the whole column must be 0."},
            mu=net("0 1 0 0 2; 1 0 0 3 0", "1 1 0; 0 1 1"),
        ),
    ),
    ("operation-1", "conclusion"): (
        fresh("reduction", _REDUCE, ["Look for the weight 0."], "dead", units="2"),
    ),
    ("operation-2", "its-term"): (
        ask(
            "blanks",
            "This hidden unit has the slope 0. Which new bias c makes up for removing it?",
            ("v + w*tanh(b)", "v - w tanh(-b)"),
            ["The unit sends the same number at every x."],
            {"v + w*b": "The unit's bias passes through tanh first.", "v": "Constant is not dead."},
            equations="v + w*tanh(0x + b) + tanh(2x) = c + tanh(2x)",
            blanks="c",
            letters="v w b",
        ),
    ),
    ("operation-2", "conclusion"): (
        fresh("reduction", _REDUCE, ["Look for an argument without x."], "constant", units="1"),
    ),
    ("operation-3", "merged"): (
        ask(
            "blanks",
            "The hidden unit computes -x. Which visible weight c makes up for removing it?",
            ("v - w", "-(w - v)"),
            ["Here ρ = -1."],
            {"v + w": "The sign ρ comes out of tanh, and onto the weight."},
            equations="v*tanh(x) + w*tanh(-x) = c*tanh(x)",
            blanks="c",
            letters="v w",
        ),
    ),
    ("operation-3", "conclusion"): (
        fresh("reduction", _REDUCE, ["Look for the argument x or -x."], "visible", units="1"),
    ),
    ("operation-4", "its-term"): (
        ask(
            "blanks",
            "Write the term on the left with the argument on the right.",
            ("-3", "c = -6/2"),
            ["1 - 2x = -(2x - 1), and tanh is odd."],
            {"3": "The sign ρ = -1 moves from the argument to the weight."},
            equations="3 tanh(1 - 2x) = c*tanh(2x - 1)",
            blanks="c",
        ),
    ),
    ("operation-4", "conclusion"): (
        fresh("reduction", _REDUCE, ["Look for equal or opposite arguments."], "split", units="2"),
    ),
    ("reduction", "the-rest"): (
        fresh(
            "reduction",
            _REDUCE,
            ["A merge can leave a dead unit, so look again after each operation."],
            "constant visible cancelling",
            units="1",
        ),
    ),
}
