"""Models with any linear part, and with logistic units. These are ours, not the thesis'."""

from ands_symbolic.proofs.writing import background, definition

FACTS = (
    definition(
        "tanh-field",
        """forall(D, mu, x, X_tanh(D, mu, x)
            == D @ x + total(visible(mu), x) + total(hidden(mu), x) + bias(mu))""",
        "The field (4.1), with any linear part Dx in place of the leak -x/τ.",
        explains="X_tanh",
    ),
    definition(
        "logistic-sum",
        """forall(S, d, x, logistic_total(S, d, x) == (0 if d <= 0 else
            logistic_total(S, d - 1, x) + logistic(value(argument(S, d), x)) * weight(S, d)))""",
        "The sum of the first d terms of a list, with the logistic function in place of tanh.",
        explains="logistic_total",
    ),
    definition(
        "weight-sum",
        """forall(S, d,
            weight_total(S, d) == (0 if d <= 0 else weight_total(S, d - 1) + weight(S, d)))""",
        "The sum of the first d weights of a list.",
        explains="weight_total",
    ),
    definition(
        "logistic-field",
        """forall(D, mu, x, X_logistic(D, mu, x) == D @ x + logistic_total(visible(mu), n, x)
            + logistic_total(hidden(mu), r(mu), x) + bias(mu))""",
        "The field with the linear part Dx and the weights of μ, if all units are logistic.",
        explains="X_logistic",
    ),
    definition(
        "stretching",
        "forall(f, rho, c, stretched(f, rho, c) == beside(rho * offset(f), c * slope(f)))",
        "The affine function with ρ times the bias of f, and c times its slope.",
        explains="stretched",
    ),
    definition(
        "rescaling",
        """forall(S, U, rho, c, iff(rescaled(S, U, rho, c), forall(k in upto(size(U)),
            weight(U, k) == rho * weight(S, k)
            and argument(U, k) == stretched(argument(S, k), rho, c))))""",
        "Each term of U is that of S, with its weight and its bias times ρ, and its slope times c.",
        explains="rescaled",
    ),
    definition(
        "twins",
        """forall(mu, nu, iff(twin(mu, nu), r(nu) == r(mu)
            and rescaled(visible(mu), visible(nu), 1 / 2, 1)
            and rescaled(hidden(mu), hidden(nu), 1 / 2, 1)
            and bias(nu) == bias(mu)
                + (weight_total(visible(mu), n) + weight_total(hidden(mu), r(mu))) / 2))""",
        "The tanh twin of μ has half the outgoing weights and half the bias of each unit. The "
        "other halves of the outgoing weights are added to w₀.",
        explains="twin",
    ),
    background(
        "coordinates-are-linear",
        "forall(j in upto(n), offset(unit(j)) == 0)",
        "The function x_j has no constant term.",
    ),
)
