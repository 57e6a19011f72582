"""Every logistic model has a tanh twin, and every tanh model is one."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import choose, compute, deduce

HALVES = "(weight_total(visible(mu), n) + weight_total(hidden(mu), r(mu))) / 2"
DOUBLED_HALVES = "(weight_total(S2, n) + weight_total(U2, r(mu))) / 2"

STATEMENT = Statement(
    id="twins-exist",
    title="Twins exist, both ways",
    says="Every representation has a tanh twin, and is the tanh twin of another.",
    section="5.2",
    order=160,
    fixed="mu",
    steps=(
        compute(
            "no-bias",
            "forall(f, rho, implies(offset(f) == 0, stretched(f, rho, 1) == f))",
            "Scaling its bias does not change a function that has none.",
            "stretching",
        ),
        deduce(
            "still-visible",
            """forall(S, rho, implies(size(S) == n, rescaled(visible(mu), S, rho, 1),
                forall(j in upto(n), argument(S, j) == unit(j))))""",
            "So the rescaled visible terms are still terms in x₁ to x_n.",
            "no-bias; coordinates-are-linear; visible-units[mu=mu]; "
            "rescaling[S=visible(mu), U=S, rho=rho, c=1]",
        ),
        choose(
            "halved",
            "S1, U1",
            """size(S1) == n and rescaled(visible(mu), S1, 1 / 2, 1)
            and size(U1) == r(mu) and rescaled(hidden(mu), U1, 1 / 2, 1)""",
            "Halve the weights and biases of the visible and the hidden terms.",
            "sizes; visible-units[mu=mu]; rescaled-lists[S=visible(mu), rho=1 / 2, c=1, d=n]; "
            "rescaled-lists[S=hidden(mu), rho=1 / 2, c=1, d=r(mu)]",
        ),
        choose(
            "doubled",
            "S2, U2",
            """size(S2) == n and rescaled(visible(mu), S2, 2, 1)
            and size(U2) == r(mu) and rescaled(hidden(mu), U2, 2, 1)""",
            "For the other direction, double them.",
            "sizes; visible-units[mu=mu]; rescaled-lists[S=visible(mu), rho=2, c=1, d=n]; "
            "rescaled-lists[S=hidden(mu), rho=2, c=1, d=r(mu)]",
        ),
        compute(
            "undone",
            """forall(f, v, b, stretched(stretched(f, 2, 1), 1 / 2, 1) == f
                and 1 / 2 * (2 * v) == v and (b - v) + v == b)""",
            "Halving undoes doubling.",
            "stretching",
        ),
        deduce(
            "back",
            """forall(S, U, implies(
                size(U) == size(S), rescaled(S, U, 2, 1), rescaled(U, S, 1 / 2, 1)))""",
            "So a list is the half of its double.",
            "undone; rescaling[S=S, U=U, rho=2, c=1]; rescaling[S=U, U=S, rho=1 / 2, c=1]",
        ),
    ),
    conclusions=(
        deduce(
            "has-one",
            "exists(nu, twin(mu, nu))",
            "The halved lists make the twin, with the bias that its definition asks for.",
            "halved; still-visible[S=S1, rho=1 / 2]; twins[mu=mu]; "
            f"assembling[b=bias(mu) + {HALVES}, S=S1, U=U1]",
        ),
        deduce(
            "is-one",
            "exists(nu, twin(nu, mu))",
            "The doubled lists make a representation whose twin is μ, if that much is first taken "
            "off the bias.",
            "doubled; still-visible[S=S2, rho=2]; twins[nu=mu]; back; visible-units[mu=mu]; "
            f"undone[b=bias(mu), v={DOUBLED_HALVES}]; "
            f"assembling[b=bias(mu) - {DOUBLED_HALVES}, S=S2, U=U2]",
        ),
    ),
    notes=(OURS,),
)
