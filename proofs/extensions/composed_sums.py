"""A sum of tanh terms, read in other coordinates, is again such a sum."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.writing import choose, compute, deduce, suppose


def _terms(new: str, old: str) -> str:
    return f"""size({new}) == size({old}) and forall(k in upto(size({old})),
        weight({new}, k) == M2 @ weight({old}, k)
        and argument({new}, k) == composed(argument({old}, k), M, v))"""


def _values(new: str, old: str) -> str:
    return f"forall(x, total({new}, x) == M2 @ total({old}, M @ x + v))"


def rewrites(new: str, old: str) -> str:
    """That one list is the other at Mx + v, times M2: term by term, and as a sum."""
    return f"{_terms(new, old)} and {_values(new, old)}"


EARLIER = "drop(U, size(U))"
LAST_ARGUMENT, LAST_WEIGHT = "argument(U, size(U))", "weight(U, size(U))"
NEW_TERM = f"f=composed({LAST_ARGUMENT}, M, v), v=M2 @ {LAST_WEIGHT}"

STATEMENT = Statement(
    id="composed-sums",
    title="A sum in other coordinates",
    says="Take a sum of tanh terms at Mx + v, and multiply it by a matrix M₂. This is a sum of "
    "tanh terms in x, with each argument composed with the change and each weight times M₂.",
    section="5.2",
    order=200,
    fixed="U, M, v, M2",
    induction="size(U)",
    steps=(
        compute("zero", "forall(y, implies(y == 0, M2 @ y == 0))", "A matrix times 0 is 0."),
        deduce(
            "no-terms",
            f"implies(size(U) <= 0, {rewrites('U', 'U')})",
            "A list without terms serves for itself.",
            "sizes; empty-sum; zero[y=0]",
        ),
        suppose("some-terms", "size(U) >= 1", "Now let there be some terms."),
        choose(
            "earlier",
            "U2",
            rewrites("U2", EARLIER),
            "By induction, all but the last can be rewritten.",
            f"some-terms; dropping[S=U, l=size(U)]; induction[U={EARLIER}, M=M, v=v, M2=M2]",
        ),
        choose(
            "append",
            "U3",
            f"U3 == extend(U2, composed({LAST_ARGUMENT}, M, v), M2 @ {LAST_WEIGHT})",
            "Append the last one, rewritten.",
        ),
        deduce(
            "term-by-term",
            _terms("U3", "U"),
            "The longer list has the right terms.",
            f"some-terms; earlier; append; dropping[S=U, l=size(U)]; extending[S=U2, {NEW_TERM}]",
        ),
        compute(
            "one-more",
            """forall(f, b, x, y, M2 @ (y + tanh(value(f, M @ x + v)) * b)
                == M2 @ y + tanh(value(composed(f, M, v), x)) * (M2 @ b))""",
            "A matrix multiplies a sum term by term, and leaves each value of tanh as it is.",
            "composing",
        ),
        deduce(
            "as-a-sum",
            _values("U3", "U"),
            "So it has the right sum.",
            f"some-terms; earlier; append; finite-sums/extended[S=U2, {NEW_TERM}, x=x]; "
            "taking-out[S=U, l=size(U), x=M @ x + v]; one-term[S=U, k=size(U), x=M @ x + v]; "
            f"one-more[f={LAST_ARGUMENT}, b={LAST_WEIGHT}, x=x, y=total({EARLIER}, M @ x + v)]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"exists(U1, {rewrites('U1', 'U')})",
            "So there is such a list in both cases.",
            "no-terms; term-by-term; as-a-sum",
            closes="some-terms",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
