"""Questions on chapters 2 and 3."""

from ands_symbolic.proofs.questions.asking import ask

QUESTIONS = {
    ("lemma-2.1", "everywhere"): (
        ask(
            "blanks",
            "The bound is reached. The fields L x and L x + delta differ by delta, so the gap "
            "between their trajectories from one point solves gap' = L gap + delta. Complete it.",
            ("delta/L", "δ * L^-1"),
            ["Differentiate the left side.", "The terms without exp must cancel."],
            {"delta": "The constant term on the right is then delta - L delta, which is not 0."},
            equations="d/dt c*(exp(L*t) - 1) = L*c*(exp(L*t) - 1) + delta",
            blanks="c",
            letters="L delta",
        ),
    ),
    ("prop-3.1", "complete"): (
        ask(
            "blanks",
            "A unit with the largest possible input b follows u' = -u/tau + b. Complete its "
            "solution from u(0) = 0, and see that it stays bounded as time goes on.",
            ("tau*b", "b τ"),
            ["As t grows, u tends to c. Where is u' = 0?"],
            {"b/tau": "The leak is u/tau, so it balances b at u = tau b."},
            equations="d/dt c*(1 - exp(-t/tau)) = -c*(1 - exp(-t/tau))/tau + b",
            blanks="c",
            letters="b tau",
        ),
    ),
    ("prop-3.2", "conclusion"): (
        ask(
            "blanks",
            "A unit without leak has the velocity 5 at u = 0 and 8 at u = log(2), where tanh is "
            "3/5. Find its bias b and its weight w.",
            ("5, 5", "w = 3/(3/5), b = 5"),
            ["tanh(0) = 0, so the first equation gives b."],
            {"5, 3": "3 is w tanh(log(2)), and not w."},
            equations="b + w*tanh(0) = 5; b + w*tanh(log(2)) = 8",
            blanks="b w",
        ),
    ),
    ("cor-3.4", "system"): (
        ask(
            "blanks",
            "Let x' = -x/tau + 2 + 5 tanh(z). The hidden unit z' = -z/tau + b + w tanh(z) is to "
            "stay at z = 3x + 1, so z' must be 3x'. Find b and w; this is (3.8).",
            ("6 + 1/tau, 15", "(6τ + 1)/τ, 3*5"),
            ["Compare the terms with tanh first.", "The leak of z is -(3x + 1)/tau."],
            {"6, 15": "The offset 1 of z leaks away, unless the bias feeds it with 1/tau."},
            equations="-(3x + 1)/tau + b + w*tanh(3x + 1) = 3*(-x/tau + 2 + 5 tanh(3x + 1))",
            blanks="b w",
            letters="tau",
        ),
    ),
    ("theorem-3.6", "enough-units"): (
        ask(
            "blanks",
            "By Lemma 2.1, an error d in the field grows to the left side by the time T. Which d "
            "uses up the allowed error eps exactly?",
            ("L*eps/(exp(L*T) - 1)", "ε L exp(-L T)/(1 - exp(-L T))"),
            ["Solve the equation for d."],
            {"L*eps/exp(L*T - 1)": "The 1 is subtracted from the exponential; see Erratum 3."},
            equations="(d/L)*(exp(L*T) - 1) = eps",
            blanks="d",
            letters="L T eps",
        ),
    ),
}
