"""Equations (4.2) and (4.3): comparing the fields of two irreducible representations."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import compute, deduce, given

STATEMENT = Statement(
    id="partners-exist",
    title="Each hidden unit has a partner",
    says="Two irreducible representations of one A-NDS have the same bias and visible weights, "
    "and each hidden unit of one is a hidden unit of the other up to a sign.",
    section="4.4",
    order=17,
    fixed="mu, nu",
    hypotheses=given(
        both_irreducible="irreducible(mu) and irreducible(nu)", same="ands(mu) == ands(nu)"
    ),
    steps=(
        deduce(
            "listed",
            """forall(kappa, size(terms(kappa)) == n + r(kappa) and n >= 0 and r(kappa) >= 0
                and forall(j in upto(n + r(kappa)),
                    weight(terms(kappa), j) == (wv(kappa, j) if j <= n else w(kappa, j - n))
                    and argument(terms(kappa), j) == (unit(j) if j <= n else a(kappa, j - n))))""",
            "List the arguments of tanh in a field: x₁ to x_n, and then those of the hidden units.",
            "all-terms; joining[S=visible(kappa), U=hidden(kappa)]; visible-units[mu=kappa]; sizes",
        ),
        compute("twice", "forall(f, -(-f) == f)", "Being sign-equivalent goes both ways."),
        deduce(
            "apart",
            "forall(kappa, implies(irreducible(kappa), separated(terms(kappa))))",
            "Conditions B, C and D say just that this list is separated.",
            "listed[kappa=kappa]; irreducibility[mu=kappa]; separation[S=terms(kappa)]; "
            "coordinates; sign-equivalence; twice",
        ),
        compute(
            "leak-cancels",
            """forall(x, iff(
                X(mu, x) == X(nu, x),
                total(terms(mu), x) + bias(mu) == total(terms(nu), x) + bias(nu)))""",
            "Both fields have the same leak -x/τ, which cancels.",
            "vector-field; all-terms; two-sums",
        ),
        deduce(
            "equation",
            "forall(x, total(terms(mu), x) + bias(mu) == total(terms(nu), x) + bias(nu))",
            "What is left is (4.2).",
            "same; same-ands[mu=mu, nu=nu]; leak-cancels[x=x]",
        ),
        deduce(
            "biases",
            "bias(mu) == bias(nu)",
            "Compare the constants.",
            "equation; apart; both-irreducible; "
            "comparing[S=terms(mu), U=terms(nu), b=bias(mu), b1=bias(nu)]",
        ),
        deduce(
            "weights",
            """forall(j in upto(size(terms(mu))), l in upto(size(terms(nu))),
                implies(argument(terms(nu), l) == argument(terms(mu), j),
                    weight(terms(nu), l) == weight(terms(mu), j))
                and implies(argument(terms(nu), l) == -argument(terms(mu), j),
                    weight(terms(nu), l) == -weight(terms(mu), j)))""",
            "Compare the terms that are partners.",
            "equation; apart; both-irreducible; "
            "comparing[S=terms(mu), U=terms(nu), b=bias(mu), b1=bias(nu)]",
        ),
        deduce(
            "no-loners",
            """forall(j in upto(size(terms(mu))), weight(terms(mu), j) == 0 or exists(
                l in upto(size(terms(nu))), alike(argument(terms(nu), l), argument(terms(mu),
                    j))))""",
            "A term without a partner has weight 0.",
            "equation; apart; both-irreducible; "
            "comparing[S=terms(mu), U=terms(nu), b=bias(mu), b1=bias(nu)]",
        ),
        deduce(
            "visible-weights",
            "forall(j in upto(n), wv(mu, j) == wv(nu, j))",
            "The term in tanh x_j is its own partner.",
            "weights[j=j, l=j]; listed[kappa=mu]; listed[kappa=nu]",
        ),
    ),
    conclusions=(
        deduce(
            "visible",
            "bias(mu) == bias(nu) and visible(mu) == visible(nu)",
            "So the visible parts agree.",
            "biases; visible-weights; visible-units; equal-lists[S=visible(mu), U=visible(nu)]",
        ),
        deduce(
            "hidden",
            """forall(k in units(mu), exists(l in units(nu),
                (a(nu, l) == a(mu, k) and w(nu, l) == w(mu, k))
                or (a(nu, l) == -a(mu, k) and w(nu, l) == -w(mu, k))))""",
            "A hidden unit has a partner by condition A, and by condition C that one is hidden.",
            "no-loners[j=n + k]; weights[j=n + k]; listed[kappa=mu]; listed[kappa=nu]; "
            "both-irreducible; irreducibility[mu=mu]; sign-equivalence; twice",
        ),
    ),
)
