"""Proposition 4.4 for lists of units, in which a visible unit is one like any other."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.writing import choose, compute, deduce, given


def partners(other: str, place: str) -> str:
    """That term k of S is the term in this place of the other list, up to one sign."""
    f, c = f"argument({other}, {place})", f"weight({other}, {place})"
    return f"""(({f} == argument(S, k) and {c} == weight(S, k))
        or ({f} == -argument(S, k) and {c} == -weight(S, k)))"""


def reordered(other: str, order: str) -> str:
    """That the permutation takes each term of S to its partner in the other list."""
    return f"""size({other}) == size(S) and permutation({order}, size(S))
        and forall(k in upto(size(S)), {partners(other, f"{order}(k)")})"""


STATEMENT = Statement(
    id="same-terms",
    title="A field fixes its pruned list",
    says="Let two fields, each a linear part plus a pruned sum of tanh terms plus a constant, be "
    "equal. Then so are their linear parts and their constants, and they have the same terms up "
    "to order and signs.",
    section="5.2",
    order=210,
    fixed="D, S, b, D1, U, b1",
    hypotheses=given(
        both_pruned="pruned(S) and pruned(U)",
        same="forall(x, D @ x + total(S, x) + b == D1 @ x + total(U, x) + b1)",
    ),
    steps=(
        choose(
            "models",
            "mu, nu",
            """bias(mu) == b and visible(mu) == columns(D) and hidden(mu) == S
            and bias(nu) == b1 and visible(nu) == columns(D) and hidden(nu) == U""",
            "Make the lists the hidden units of two representations with the same visible units.",
            "square-by-columns[D=D]; assembling[b=b, S=columns(D), U=S]; "
            "assembling[b=b1, S=columns(D), U=U]",
        ),
        compute(
            "their-fields",
            """forall(x, y, iff(D @ x + y + total(S, x) + b == D1 @ x + y + total(U, x) + b1,
                D @ x + total(S, x) + b == D1 @ x + total(U, x) + b1))""",
            "Their visible units add the same to both fields.",
        ),
        deduce(
            "same-field",
            "forall(x, X_tanh(D, mu, x) == X_tanh(D1, nu, x))",
            "So the representations have one field.",
            "same[x=x]; their-fields[x=x, y=total(columns(D), x)]; models; tanh-field[x=x]",
        ),
        deduce(
            "linear-parts",
            "D == D1",
            "And a field fixes its linear part.",
            "same-field; linear-part[D=D, D1=D1, mu=mu, nu=nu]; equal-maps[D=D, D1=D1]",
        ),
        compute(
            "cancels",
            """forall(x, iff(D @ x + total(S, x) + b == D @ x + total(U, x) + b1,
                total(S, x) + b == total(U, x) + b1))""",
            "Equal linear parts cancel.",
        ),
        deduce(
            "sums",
            "forall(x, total(S, x) + b == total(U, x) + b1)",
            "So the sums are equal, with their constants.",
            "same[x=x]; cancels[x=x]; linear-parts",
        ),
        deduce(
            "compared",
            f"""b == b1 and forall(k in upto(size(S)),
                exists(l in upto(size(U)), {partners("U", "l")}))""",
            "Compare coefficients. No term of S has the weight 0, so each has a partner in U.",
            "sums; both-pruned; pruning; sign-equivalence; comparing[S=S, U=U, b=b, b1=b1]",
        ),
        deduce(
            "compared-back",
            """forall(l in upto(size(U)),
                exists(k in upto(size(S)), alike(argument(S, k), argument(U, l))))""",
            "In the same way, each term of U has a partner in S.",
            "sums; both-pruned; pruning; comparing[S=U, U=S, b=b1, b1=b]",
        ),
        choose(
            "matching",
            "sigma",
            f"""forall(k, implies(k in upto(size(S)),
                sigma(k) in upto(size(U)) and {partners("U", "sigma(k)")}))""",
            "Let σ(k) be the partner of term k of S.",
            "compared",
        ),
        choose(
            "matching-back",
            "sigma1",
            """forall(l, implies(l in upto(size(U)),
                sigma1(l) in upto(size(S)) and alike(argument(S, sigma1(l)), argument(U, l))))""",
            "Let σ₁(l) be the partner of term l of U.",
            "compared-back[l=l]",
        ),
        compute("twice", "forall(f, -(-f) == f)", "Being opposite goes both ways."),
        deduce(
            "one-to-one",
            """forall(k in upto(size(S)), l in upto(size(S)),
                implies(sigma(k) == sigma(l), k == l))""",
            "Two terms with one partner would be equal or opposite, but S is separated.",
            "matching[k=k]; matching[k=l]; twice; both-pruned; pruning[S=S]; separation[S=S]; "
            "sign-equivalence",
        ),
        deduce(
            "one-to-one-back",
            """forall(k in upto(size(U)), l in upto(size(U)),
                implies(sigma1(k) == sigma1(l), k == l))""",
            "So is U.",
            "matching-back[l=k]; matching-back[l=l]; twice; both-pruned; pruning[S=U]; "
            "separation[S=U]; sign-equivalence",
        ),
        deduce(
            "count",
            "size(U) == size(S) and permutation(sigma, size(S))",
            "So neither list is longer than the other, and σ is a permutation.",
            "matching; one-to-one; matching-back; one-to-one-back; sizes; "
            "permutations[sigma=sigma, d=size(S)]; pigeonhole[sigma=sigma, d=size(S), d1=size(U)]; "
            "pigeonhole[sigma=sigma1, d=size(U), d1=size(S)]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"D == D1 and b == b1 and exists(sigma2, {reordered('U', 'sigma2')})",
            "Collect the three parts.",
            "linear-parts; compared; matching; count",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
