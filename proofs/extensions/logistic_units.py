"""Chapters 4 and 5 for logistic units with any linear part."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import choose, compute, deduce

SAME_FIELD = "forall(x, X_logistic(D, mu, x) == X_logistic(D1, nu, x))"
SAME_LINEAR_PART = "forall(x, D @ x == D1 @ x)"

STATEMENT = Statement(
    id="logistic-units",
    title="Chapters 4, 5 for logistic units",
    says="Let all units be logistic, with any linear part. Irreducible models have the same field "
    "exactly when their linear parts agree and a symmetry relates their tanh twins. Conditions A "
    "to D still mean minimal, and every field has a model that meets them.",
    section="5.2",
    order=180,
    fixed="D, mu",
    steps=(
        choose("its-twin", "mu1", "twin(mu, mu1)", "Take μ's twin.", "twins-exist/has-one[mu=mu]"),
        compute(
            "doubling",
            "forall(x, 2 * (x / 2) == x)",
            "Every point is twice another.",
        ),
        deduce(
            "at-half",
            """forall(D1, nu, kappa, x, implies(
                twin(nu, kappa), X_logistic(D1, nu, x) == X_tanh(2 * D1, kappa, x / 2)))""",
            "So a logistic field at a point is the tanh field of its twin at half that point.",
            "doubling[x=x]; tanh-twin/field[mu=nu, nu=kappa, D=D1, y=x / 2]",
        ),
        deduce(
            "same-tanh-field",
            f"""forall(D1, nu, kappa, kappa1, implies(twin(mu, kappa), twin(nu, kappa1), iff(
                {SAME_FIELD},
                forall(y, X_tanh(2 * D, kappa, y) == X_tanh(2 * D1, kappa1, y)))))""",
            "So two logistic fields are equal exactly when the tanh fields of their twins are.",
            "at-half[D1=D, nu=mu, kappa=kappa]; at-half[D1=D1, nu=nu, kappa=kappa1]; "
            "tanh-twin/field[mu=mu, nu=kappa, D=D]; tanh-twin/field[mu=nu, nu=kappa1, D=D1]",
        ),
        compute(
            "twice-the-map",
            "forall(D2, x, (2 * D2) @ x == D2 @ (2 * x))",
            "Twice a linear part is that part at twice the point.",
        ),
        deduce(
            "same-linear-part",
            f"forall(D1, iff(forall(y, (2 * D) @ y == (2 * D1) @ y), {SAME_LINEAR_PART}))",
            "So doubling does not change whether the linear parts agree.",
            "doubling; twice-the-map[D2=D]; twice-the-map[D2=D1]",
        ),
        deduce(
            "thesis-case",
            f"""forall(D1, nu, kappa, kappa1, implies(twin(mu, kappa), twin(nu, kappa1), iff(
                {SAME_FIELD}, {SAME_LINEAR_PART} and ands(kappa) == ands(kappa1))))""",
            "A tanh field fixes its linear part, and the rest is an A-NDS of the thesis.",
            "same-tanh-field[D1=D1, nu=nu, kappa=kappa, kappa1=kappa1]; same-linear-part[D1=D1]; "
            "linear-part[D=2 * D, D1=2 * D1, mu=kappa, nu=kappa1]",
        ),
        choose(
            "reduced-twin",
            "mu2",
            "irreducible(mu2) and ands(mu2) == ands(mu1) and r(mu2) <= r(mu1)",
            "Reduce the twin, as in section 5.2.",
            "reduction[mu=mu1]",
        ),
        choose(
            "logistic-again",
            "mu3",
            "twin(mu3, mu2)",
            "The result is the twin of some logistic model.",
            "twins-exist/is-one[mu=mu2]",
        ),
        deduce(
            "same-field",
            "forall(x, X_logistic(D, mu, x) == X_logistic(D, mu3, x))",
            "That model has the field of μ.",
            "its-twin; reduced-twin; logistic-again; "
            "thesis-case[D1=D, nu=mu3, kappa=mu1, kappa1=mu2]",
        ),
        deduce(
            "none-smaller",
            f"forall(D1, nu, implies(irreducible(mu), {SAME_FIELD}, r(mu) <= r(nu)))",
            "If μ is irreducible, so is its twin. Then a smaller model of its field would have a "
            "smaller twin, against Corollary 4.5.",
            "its-twin; twins-exist/has-one[mu=nu]; thesis-case[D1=D1, nu=nu, kappa=mu1]; "
            "tanh-twin/irreducible; cor-4.5[mu=mu1]; minimality[mu=mu1]",
        ),
        deduce(
            "smaller",
            "implies(not irreducible(mu), r(mu3) < r(mu))",
            "If μ is reducible, so is its twin, and the reduction has removed a unit.",
            "its-twin; reduced-twin; logistic-again; tanh-twin/irreducible; cor-4.5; minimality",
        ),
        deduce(
            "twin-partners",
            f"""forall(D1, nu, kappa, k in units(mu), implies(
                irreducible(mu), irreducible(nu), twin(nu, kappa), {SAME_FIELD},
                exists(l in units(nu),
                    (a(kappa, l) == a(mu1, k) and w(kappa, l) == w(mu1, k))
                    or (a(kappa, l) == -a(mu1, k) and w(kappa, l) == -w(mu1, k)))))""",
            "If two irreducible models have one field, the units of their twins pair off.",
            "its-twin; thesis-case[D1=D1, nu=nu, kappa=mu1, kappa1=kappa]; tanh-twin/irreducible; "
            "partners-exist/hidden[mu=mu1, nu=kappa, k=k]",
        ),
        compute(
            "doubled-signs",
            "forall(f, v, stretched(-f, 2, 1) == -stretched(f, 2, 1) and 2 * -v == -(2 * v))",
            "The way back from a twin keeps opposites.",
            "stretching",
        ),
    ),
    conclusions=(
        deduce(
            "equivalence",
            f"""forall(D1, nu, kappa, kappa1, implies(
                irreducible(mu), irreducible(nu), twin(mu, kappa), twin(nu, kappa1),
                iff({SAME_FIELD}, {SAME_LINEAR_PART} and related(kappa, kappa1))))""",
            "Proposition 4.4 and its converse apply to the twins.",
            "thesis-case[D1=D1, nu=nu, kappa=kappa, kappa1=kappa1]; tanh-twin/irreducible; "
            "theorem-4.7/injective[mu=kappa, nu=kappa1]; "
            "theorem-4.7/well-defined[mu=kappa, nu=kappa1]",
        ),
        deduce(
            "partners",
            f"""forall(D1, nu, k in units(mu), implies(
                irreducible(mu), irreducible(nu), {SAME_FIELD}, exists(l in units(nu),
                    (a(nu, l) == a(mu, k) and w(nu, l) == w(mu, k))
                    or (a(nu, l) == -a(mu, k) and w(nu, l) == -w(mu, k)))))""",
            "In the logistic weights themselves: each hidden unit of one model is a hidden unit of "
            "the other, up to one sign.",
            "its-twin; twins-exist/has-one[mu=nu]; twin-partners[D1=D1, nu=nu, k=k]; "
            "tanh-twin/read-back; doubled-signs[f=a(mu1, k), v=w(mu1, k)]",
        ),
        deduce(
            "minimal",
            f"iff(irreducible(mu), forall(D1, nu, implies({SAME_FIELD}, r(mu) <= r(nu))))",
            "So Corollary 4.5 carries over.",
            "none-smaller; smaller; same-field",
        ),
        deduce(
            "reduced",
            """exists(nu, irreducible(nu) and r(nu) <= r(mu)
                and forall(x, X_logistic(D, mu, x) == X_logistic(D, nu, x)))""",
            "And the model that came back from the reduced twin is irreducible.",
            "its-twin; reduced-twin; logistic-again; same-field; tanh-twin/irreducible",
        ),
    ),
    notes=(OURS,),
)
