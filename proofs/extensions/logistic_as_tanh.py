"""A logistic model is a tanh model in the same coordinates, so the two kinds can be compared."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import choose, compute, deduce

HALVES = "(weight_total(visible(mu), n) + weight_total(hidden(mu), r(mu))) / 2"

STATEMENT = Statement(
    id="logistic-as-tanh",
    title="A logistic field is a tanh field",
    says="A logistic model with r hidden units has the field of a tanh model with n + r, in the "
    "same coordinates and with the same linear part. So a logistic model can be compared with a "
    "tanh one.",
    section="5.2",
    order=190,
    fixed="mu",
    steps=(
        choose(
            "halved",
            "S, U",
            """size(S) == n and rescaled(visible(mu), S, 1 / 2, 1 / 2)
            and size(U) == r(mu) and rescaled(hidden(mu), U, 1 / 2, 1 / 2)""",
            "Halve all weights of all units. A visible unit then reads x_j/2, as only a hidden "
            "unit may.",
            "sizes; visible-units[mu=mu]; rescaled-lists[S=visible(mu), rho=1 / 2, c=1 / 2, d=n]; "
            "rescaled-lists[S=hidden(mu), rho=1 / 2, c=1 / 2, d=r(mu)]",
        ),
        compute("once", "forall(x, 1 * x == x)", "The coordinates stay as they are."),
        deduce(
            "sums",
            """forall(x,
                logistic_total(visible(mu), n, x) == total(S, x) + weight_total(visible(mu), n) / 2
                and logistic_total(hidden(mu), r(mu), x)
                    == total(U, x) + weight_total(hidden(mu), r(mu)) / 2)""",
            "With tanh, the halved terms give the logistic sums, but for constants.",
            "halved; once[x=x]; logistic-sums[S=visible(mu), U=S, c=1 / 2, d=n, y=x]; "
            "logistic-sums[S=hidden(mu), U=U, c=1 / 2, d=r(mu), y=x]",
        ),
        choose("no-weights", "D0", "D0 == 0", "The new visible units are to send nothing."),
        choose(
            "model",
            "nu",
            f"""bias(nu) == bias(mu) + {HALVES}
            and visible(nu) == columns(D0) and hidden(nu) == join(S, U)""",
            "Make all the halved terms hidden units, and add the constants to the bias.",
            "square-by-columns[D=D0]; "
            f"assembling[b=bias(mu) + {HALVES}, S=columns(D0), U=join(S, U)]",
        ),
        compute(
            "same-field",
            "forall(D, x, X_logistic(D, mu, x) == X_tanh(D, nu, x))",
            "Add up the parts of both fields.",
            "logistic-field; tanh-field; sums; model; square-by-columns[D=D0]; two-sums; "
            "no-weights",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """exists(kappa, r(kappa) == n + r(mu)
                and forall(D, x, X_logistic(D, mu, x) == X_tanh(D, kappa, x)))""",
            "That model will do.",
            "same-field; model; halved; joining[S=S, U=U]",
        ),
    ),
    notes=(OURS,),
)
