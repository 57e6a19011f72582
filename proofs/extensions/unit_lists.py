"""Every network has a pruned list of units, so the theorem on changes applies to all."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.extensions.pruned_lists import taken_from
from ands_symbolic.proofs.writing import compute, deduce


def _has_a_list(field: str) -> str:
    return f"""exists(S, b, pruned(S)
        and forall(x, {field}(D, mu, x) == D @ x + total(S, x) + b))"""


STATEMENT = Statement(
    id="unit-lists",
    title="Every network has a pruned list",
    says="The visible and hidden units of an irreducible network, less the visible ones that send "
    "nothing, are a pruned list that gives its field. Every other tanh or logistic network has "
    "such a list too, with the same linear part.",
    section="5.2",
    order=250,
    fixed="D, mu",
    steps=(
        deduce(
            "listed",
            """forall(kappa, size(terms(kappa)) == n + r(kappa) and n >= 0 and r(kappa) >= 0
                and forall(j in upto(n + r(kappa)),
                    argument(terms(kappa), j) == (unit(j) if j <= n else a(kappa, j - n))))""",
            "List the arguments of all units, the visible ones first.",
            "all-terms; joining[S=visible(kappa), U=hidden(kappa)]; visible-units[mu=kappa]; sizes",
        ),
        compute("twice", "forall(f, -(-f) == f)", "Being sign-equivalent goes both ways."),
        deduce(
            "apart",
            "forall(kappa, implies(irreducible(kappa), separated(terms(kappa))))",
            "By conditions B, C and D this list is separated.",
            "listed[kappa=kappa]; irreducibility[mu=kappa]; separation[S=terms(kappa)]; "
            "coordinates; sign-equivalence; twice",
        ),
        compute(
            "one-sum",
            "forall(kappa, x, X_tanh(D, kappa, x) == D @ x + total(terms(kappa), x) + bias(kappa))",
            "It gives the field as one sum.",
            "tanh-field; all-terms; two-sums",
        ),
        deduce(
            "pruned",
            f"""forall(kappa, implies(irreducible(kappa),
                exists(S, pruned(S) and {taken_from("S", "terms(kappa)")}
                    and forall(x, X_tanh(D, kappa, x) == D @ x + total(S, x) + bias(kappa)))))""",
            "Leave out the terms with the weight 0.",
            "apart[kappa=kappa]; one-sum[kappa=kappa]; pruned-lists[S=terms(kappa)]",
        ),
        deduce(
            "reduced",
            """forall(nu, exists(S, b, pruned(S)
                and forall(x, X_tanh(D, nu, x) == D @ x + total(S, x) + b)))""",
            "Any tanh network has the field of an irreducible one.",
            "pruned; any-linear-part/reduced[D=D, mu=nu]",
        ),
    ),
    conclusions=(
        deduce(
            "irreducible",
            f"""implies(irreducible(mu), exists(S, pruned(S) and {taken_from("S", "terms(mu)")}
                and forall(x, X_tanh(D, mu, x) == D @ x + total(S, x) + bias(mu))))""",
            "So an irreducible network needs only its own units.",
            "pruned[kappa=mu]",
        ),
        deduce("tanh", _has_a_list("X_tanh"), "Any other is reduced first.", "reduced[nu=mu]"),
        deduce(
            "logistic",
            _has_a_list("X_logistic"),
            "And a logistic network is first written with tanh.",
            "reduced; logistic-as-tanh[mu=mu]",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
