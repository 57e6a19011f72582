"""Functions of one variable, and lengths. Nothing here is about networks."""

from ands_symbolic.proofs.writing import background, definition

FACTS = (
    background(
        "mean-value",
        """forall(chi, s, t, implies(s < t, exists(t1,
            s < t1 < t and chi(t) - chi(s) == (t - s) * velocity(chi, t1))))""",
        "The mean value theorem: a chord has the slope of some tangent between its ends.",
    ),
    background(
        "first-zero",
        """forall(chi, t, implies(chi(0) < 0, chi(t) >= 0, exists(s,
            (0 <= s <= t or t <= s <= 0) and chi(s) == 0 and t * velocity(chi, s) >= 0)))""",
        "On its way from a negative value to one that is not, a function has a first zero. It "
        "gets there from below, so it is not falling in the direction of travel.",
    ),
    background(
        "squared-norm",
        "forall(x, norm(x) >= 0 and norm(x) * norm(x) == transpose(x) @ x)",
        "The Euclidean norm is the square root of a column's product with itself.",
    ),
    background(
        "cauchy-schwarz",
        "forall(x, y, abs(transpose(x) @ y) <= norm(x) * norm(y))",
        "The inequality of Cauchy and Schwarz.",
    ),
    background("tanh-range", "forall(t, -1 < tanh(t) < 1)", "tanh lies between -1 and 1."),
    definition(
        "tanh-as-curve",
        "forall(t, tanh_curve(t) == tanh(t))",
        "The function tanh, named so that it can be differentiated.",
    ),
    background(
        "tanh-slope",
        "forall(t, velocity(tanh_curve, t) == 1 - tanh(t) * tanh(t))",
        "The derivative of tanh is 1 - tanh².",
    ),
    definition(
        "logistic-function",
        "forall(t, logistic(t) == 1 / (1 + exp(-t)))",
        "The logistic function rises from 0 to 1.",
        explains="logistic",
    ),
    definition(
        "one-coordinate",
        "forall(u, i, t, coordinate(u, i)(t) == u(t)[i])",
        "Coordinate i of a curve, as a function of time.",
        explains="coordinate",
    ),
    definition(
        "gronwall-fence",
        """forall(B, epsilon, c, t,
            fence(B, epsilon, c)(t) == B * (exp(c * t) - 1) + epsilon * exp(2 * c * t))""",
        "The fence is the bound B(exp(ct) - 1), raised by a margin ε exp(2ct) that grows faster.",
        explains="fence",
    ),
    definition(
        "squared-excess",
        """forall(xi, xi1, chi, t, excess(xi, xi1, chi)(t)
            == transpose(xi1(t) - xi(t)) @ (xi1(t) - xi(t)) - chi(t) * chi(t))""",
        "The excess is the squared distance of two curves less χ². Unlike the distance, it is "
        "smooth where the curves meet.",
        explains="excess",
    ),
    definition(
        "tanh-and-line",
        "forall(c, B, t, one_unit(c, B)(t) == -t / tau + c * tanh_curve(t) + B)",
        "f_{c,B}(t) = -t/τ + c tanh t + B.",
        explains="one_unit",
    ),
    definition(
        "quartic-quotient",
        "forall(t, tamed(t) == (t * t - 1) * (t * t - 4) / (1 + t * t * t * t))",
        "tamed(t) is the quartic (t² - 1)(t² - 4), divided by 1 + t⁴.",
        explains="tamed",
    ),
    definition(
        "falling-short",
        "forall(chi, t, shortfall(chi)(t) == 5 - 2 * (1 - t) * chi(t))",
        "The shortfall is 5/(2(1 - t)) - χ(t), times 2(1 - t) so that it has no pole.",
        explains="shortfall",
    ),
)
