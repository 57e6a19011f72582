"""Questions on chapter 6: what trajectories determine."""

from ands_symbolic.proofs.questions.asking import EXAMPLE_11, ask, net

_DIAGONAL = net("0 1 2; 0 2 1")
_HIDDEN = net("0 0 0 0; 0 0 0 0", "0 3 -1")

QUESTIONS = {
    ("prop-6.1", "row-by-row"): (
        ask(
            "blanks",
            "Subtract one network's first equation from another's. The difference is the product "
            "of a row (a, b, c) with (1, tanh x, tanh y). Which row?",
            ("2, -1, 3", "(3 - 1, 0 - 1, 3)"),
            ["The leak cancels. Subtract weight from weight, the bias first."],
            {"2, 1, 3": "The first network has no tanh(x), so the difference is 0 - 1."},
            equations="(-x + 3 + 3 tanh(y)) - (-x + 1 + tanh(x)) = a + b*tanh(x) + c*tanh(y)",
            blanks="a b c",
        ),
    ),
    ("prop-6.1", "conclusion"): (
        ask(
            "row",
            "Find a nonzero row that is orthogonal to V.",
            ("0, 1, -1", "[0, -sqrt(2), sqrt(2)]"),
            ["Exchanging x and y leaves μ as it is. So what stays true along this trajectory?"],
            {"0, 1, 1": "Along it tanh x = tanh y, so their difference vanishes."},
            mu=_DIAGONAL,
            start="1, 1",
        ),
    ),
    ("cor-6.2", "thin"): (
        ask(
            "start",
            'Find a counterexample to "each trajectory that moves identifies W": a point from '
            "which V, called E above, has dimension 2.",
            ("1, -1", "x = 2, y = 2"),
            ["Look for a line through the origin that trajectories cannot leave."],
            {"0, 0": "That trajectory does not move.", "1, 0": "The x axis is not invariant here."},
            mu=_DIAGONAL,
            dimension="2",
        ),
    ),
    ("cor-6.2", "twin"): (
        ask(
            "row",
            "Find a nonzero row that can be added to a row of W without changing this trajectory.",
            ("0, 0, 1", "0, 0, -1/2"),
            ["Which of the three entries is 0 all along the trajectory?"],
            {"0, 1, 0": "x is not 0 on this trajectory, so the weights of tanh(x) are seen."},
            mu=EXAMPLE_11,
            start="3, 0",
        ),
    ),
    ("prop-6.3", "conclusion"): (
        ask(
            "row",
            "The hidden unit adds an entry to the vector. Find a nonzero row orthogonal to V.",
            ("0, 1, 0, -1", "0, -2, 0, 2"),
            ["The trajectory is (1, 2) exp(-t). What is 3x - y along it?"],
            {"0, 3, -1, -1": "tanh is not linear, so only equal or opposite arguments cancel."},
            mu=_HIDDEN,
            start="1, 2",
        ),
    ),
    ("cor-6.4", "if"): (
        ask(
            "start",
            "Find a point whose trajectory identifies W among the networks with this A.",
            ("1, 5", "y = 1/2, x = 1"),
            ["Trajectories are rays. No two of x, y and 3x - y may be equal or opposite on it."],
            {"1, 3": "On this ray the hidden unit stays at 0.", "1, 4": "Here 3x - y = -x."},
            mu=_HIDDEN,
            dimension="4",
        ),
    ),
}
