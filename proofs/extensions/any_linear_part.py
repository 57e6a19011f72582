"""Chapters 4 and 5 for tanh units with any linear part."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import deduce

SAME_FIELD = "forall(x, X_tanh(D, mu, x) == X_tanh(D1, nu, x))"
SAME_LINEAR_PART = "forall(x, D @ x == D1 @ x)"

STATEMENT = Statement(
    id="any-linear-part",
    title="Chapters 4, 5 for any linear part",
    says="Replace the leak -x/τ by any linear part Dx. Irreducible models still have the same "
    "field exactly when their linear parts agree and a symmetry relates them. Irreducible still "
    "means minimal, even among other linear parts, and every field has one representation in B.",
    section="5.2",
    order=130,
    fixed="D, mu",
    steps=(
        deduce(
            "thesis-case",
            f"forall(D1, nu, iff({SAME_FIELD}, {SAME_LINEAR_PART} and ands(mu) == ands(nu)))",
            "A field fixes its linear part, and the rest is an A-NDS of the thesis.",
            "linear-part[D=D, D1=D1, mu=mu, nu=nu]",
        ),
    ),
    conclusions=(
        deduce(
            "equivalence",
            f"""forall(D1, nu, implies(irreducible(mu), irreducible(nu),
                iff({SAME_FIELD}, {SAME_LINEAR_PART} and related(mu, nu))))""",
            "So Proposition 4.4 carries over, with its converse.",
            "thesis-case[D1=D1, nu=nu]; theorem-4.7/injective[mu=mu, nu=nu]; "
            "theorem-4.7/well-defined[mu=mu, nu=nu]",
        ),
        deduce(
            "minimal",
            f"iff(irreducible(mu), forall(D1, nu, implies({SAME_FIELD}, r(mu) <= r(nu))))",
            "So does Corollary 4.5.",
            "thesis-case; cor-4.5[mu=mu]; minimality[mu=mu]",
        ),
        deduce(
            "reduced",
            """exists(nu, irreducible(nu) and r(nu) <= r(mu)
                and forall(x, X_tanh(D, mu, x) == X_tanh(D, nu, x)))""",
            "The operations of section 5.2 keep the A-NDS, and so they keep this field.",
            "thesis-case[D1=D]; reduction[mu=mu]",
        ),
        deduce(
            "canonical",
            """exists(kappa, forall(nu, iff(nu == kappa,
                canonical(nu) and forall(x, X_tanh(D, mu, x) == X_tanh(D, nu, x)))))""",
            "And Theorem 5.1 carries over.",
            "thesis-case[D1=D]; theorem-5.1",
        ),
    ),
    notes=(OURS,),
)
