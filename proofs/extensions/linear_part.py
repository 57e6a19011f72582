"""A field determines its linear part, so the rest is as in the thesis."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import choose, compute, deduce, suppose

SAME_FIELD = "forall(x, X_tanh(D, mu, x) == X_tanh(D1, nu, x))"
SAME_LINEAR_PART = "forall(x, D @ x == D1 @ x)"

STATEMENT = Statement(
    id="linear-part",
    title="A field fixes its linear part",
    says="Put any linear parts Dx and D₁x in place of the leaks of μ and ν. The two fields are "
    "then equal exactly when the linear parts are equal and μ and ν give the same A-NDS.",
    section="5.2",
    order=120,
    fixed="D, D1, mu, nu",
    steps=(
        suppose("same", SAME_FIELD, "Let the fields be equal."),
        suppose("different", f"not {SAME_LINEAR_PART}", "Suppose that the linear parts differ."),
        choose(
            "place",
            "v, alpha",
            "(D @ v)[alpha] != (D1 @ v)[alpha]",
            "Then they differ at some point v, in some entry α.",
            "different; equal-points",
        ),
        choose(
            "first-bound",
            "B",
            "forall(x, -abs(B) <= total(terms(mu), x)[alpha] <= abs(B))",
            "In that entry, what the units of μ send is bounded.",
            "bounded-sums[S=terms(mu), alpha=alpha]",
        ),
        choose(
            "second-bound",
            "B1",
            "forall(x, -abs(B1) <= total(terms(nu), x)[alpha] <= abs(B1))",
            "So is what the units of ν send.",
            "bounded-sums[S=terms(nu), alpha=alpha]",
        ),
        compute(
            "along-a-ray",
            """forall(D2, kappa, s, X_tanh(D2, kappa, s * v)[alpha]
                == s * (D2 @ v)[alpha] + total(terms(kappa), s * v)[alpha] + bias(kappa)[alpha])""",
            "Along the ray through v, only the linear part of a field grows.",
            "tanh-field; all-terms; two-sums",
        ),
        choose(
            "far-out",
            "t",
            """t == (abs(B) + abs(B1) + 1 + bias(nu)[alpha] - bias(mu)[alpha])
                / ((D @ v)[alpha] - (D1 @ v)[alpha])""",
            "Go so far out that the linear parts differ by more than the rest can make up.",
        ),
        deduce(
            "absurd",
            "False",
            "There the fields differ by at least 1.",
            "same[x=t * v]; along-a-ray[D2=D, kappa=mu, s=t]; along-a-ray[D2=D1, kappa=nu, s=t]; "
            "first-bound[x=t * v]; second-bound[x=t * v]; far-out; place",
        ),
        deduce(
            "same-linear-part",
            f"implies({SAME_FIELD}, {SAME_LINEAR_PART})",
            "So equal fields have equal linear parts.",
            "absurd",
            closes="same; different",
        ),
        compute(
            "cancels",
            "forall(x, iff(X_tanh(D, mu, x) == X_tanh(D, nu, x), X(mu, x) == X(nu, x)))",
            "Equal linear parts cancel, just as the leak does.",
            "tanh-field; vector-field",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"iff({SAME_FIELD}, {SAME_LINEAR_PART} and ands(mu) == ands(nu))",
            "What is left is the equality of the thesis' fields.",
            "same-linear-part; cancels; tanh-field[mu=nu]; same-ands[mu=mu, nu=nu]",
        ),
    ),
    notes=(OURS,),
)
