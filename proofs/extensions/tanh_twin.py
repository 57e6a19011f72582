"""What a logistic model shares with its tanh twin."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="tanh-twin",
    title="A logistic model and its twin",
    says="The logistic field of μ at 2y is the tanh field of its twin at y, with twice the linear "
    "part. One of the two meets the conditions A to D exactly when the other does.",
    section="5.2",
    order=170,
    fixed="mu, nu",
    hypotheses=given(are_twins="twin(mu, nu)"),
    steps=(
        deduce(
            "sums",
            """forall(y, logistic_total(visible(mu), n, 2 * y)
                    == total(visible(nu), y) + weight_total(visible(mu), n) / 2
                and logistic_total(hidden(mu), r(mu), 2 * y)
                    == total(hidden(nu), y) + weight_total(hidden(mu), r(mu)) / 2)""",
            "Write the visible and the hidden terms with tanh.",
            "are-twins; twins[mu=mu, nu=nu]; visible-units[mu=nu]; "
            "logistic-sums[S=visible(mu), U=visible(nu), c=1, d=n, y=y]; "
            "logistic-sums[S=hidden(mu), U=hidden(nu), c=1, d=r(mu), y=y]",
        ),
        deduce(
            "constants",
            """bias(nu) == bias(mu)
                + (weight_total(visible(mu), n) + weight_total(hidden(mu), r(mu))) / 2""",
            "The constants that this leaves are in the twin's bias.",
            "are-twins; twins[mu=mu, nu=nu]",
        ),
        compute(
            "halving",
            """forall(f, slope(stretched(f, 1 / 2, 1)) == slope(f)
                and stretched(-f, 1 / 2, 1) == -stretched(f, 1 / 2, 1)
                and stretched(stretched(f, 1 / 2, 1), 2, 1) == f)""",
            "Halving keeps slopes and opposites, and doubling undoes it.",
            "stretching",
        ),
        compute(
            "nothing-to-halve",
            "forall(f, implies(offset(f) == 0, stretched(f, 1 / 2, 1) == f))",
            "It does not change a function without a bias, such as x_j.",
            "stretching",
        ),
        compute(
            "zero-weight",
            "forall(v, iff(v == 0, 1 / 2 * v + 1 / 2 * v == 0))",
            "A weight is 0 exactly when its two halves add up to 0.",
        ),
        compute(
            "zero-halves",
            "forall(v, implies(v == 0, 1 / 2 * v == 0 and v + v == 0))",
            "And halves and sums of 0 are 0.",
        ),
        deduce(
            "alike-alike",
            """forall(f, f1, iff(
                alike(stretched(f, 1 / 2, 1), stretched(f1, 1 / 2, 1)), alike(f, f1)))""",
            "So two functions are sign-equivalent after halving exactly when they were before.",
            "halving[f=f]; halving[f=f1]; halving[f=-f1]; sign-equivalence",
        ),
        deduce(
            "unit-for-unit",
            """r(nu) == r(mu) and forall(k in units(mu),
                w(nu, k) == 1 / 2 * w(mu, k) and a(nu, k) == stretched(a(mu, k), 1 / 2, 1))""",
            "Each hidden unit of the twin is such a half.",
            "are-twins; twins[mu=mu, nu=nu]; rescaling[S=hidden(mu), U=hidden(nu), rho=1 / 2, c=1]",
        ),
        deduce(
            "conditions",
            """forall(k in units(mu), iff(w(nu, k) == 0, w(mu, k) == 0)
                and slope(a(nu, k)) == slope(a(mu, k))
                and forall(j in upto(n), iff(alike(a(nu, k), unit(j)), alike(a(mu, k), unit(j))))
                and forall(l in units(mu),
                    iff(alike(a(nu, k), a(nu, l)), alike(a(mu, k), a(mu, l)))))""",
            "So it is dead, constant or a copy exactly when the unit of μ is.",
            "unit-for-unit; zero-weight[v=w(mu, k)]; zero-halves[v=0]; halving[f=a(mu, k)]; "
            "alike-alike[f=a(mu, k)]; nothing-to-halve; coordinates-are-linear",
        ),
        compute("two-halves", "forall(v, 2 * (1 / 2 * v) == v)", "Doubling restores a weight."),
    ),
    conclusions=(
        deduce(
            "read-back",
            """forall(k in units(mu),
                w(mu, k) == 2 * w(nu, k) and a(mu, k) == stretched(a(nu, k), 2, 1))""",
            "So the hidden units of μ can be read off those of its twin.",
            "unit-for-unit; two-halves[v=w(mu, k)]; halving[f=a(mu, k)]",
        ),
        compute(
            "field",
            "forall(D, y, X_logistic(D, mu, 2 * y) == X_tanh(2 * D, nu, y))",
            "Add up the parts of the field.",
            "logistic-field; tanh-field; sums; constants",
        ),
        deduce(
            "irreducible",
            "r(nu) == r(mu) and iff(irreducible(mu), irreducible(nu))",
            "Those are the conditions A to D.",
            "unit-for-unit; conditions; irreducibility[mu=mu]; irreducibility[mu=nu]",
        ),
    ),
    notes=(OURS,),
)
