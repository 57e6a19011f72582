"""Terms with the weight 0 can be left out of a list."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS_IN_COORDINATES
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose


def taken_from(part: str, whole: str) -> str:
    """That each term of one list is a term of the other."""
    return f"""forall(k in upto(size({part})), exists(l in upto(size({whole})),
        weight({whole}, l) == weight({part}, k) and argument({whole}, l) == argument({part}, k)))"""


def prunes(part: str, whole: str) -> str:
    """That one list is the other without its silent terms."""
    return f"""pruned({part}) and {taken_from(part, whole)}
        and forall(x, total({part}, x) == total({whole}, x))"""


STATEMENT = Statement(
    id="pruned-lists",
    title="Silent terms can be left out",
    says="Some of the terms of a separated list make a pruned list with the same sum.",
    section="5.2",
    order=240,
    fixed="S",
    hypotheses=given(apart="separated(S)"),
    induction="size(S)",
    steps=(
        deduce(
            "none-silent",
            f"implies(forall(j in upto(size(S)), weight(S, j) != 0), {prunes('S', 'S')})",
            "If no weight is 0, the list serves as it is.",
            "apart; pruning[S=S]",
        ),
        suppose(
            "some-silent",
            "exists(j in upto(size(S)), weight(S, j) == 0)",
            "Now let some weight be 0.",
        ),
        choose(
            "silent",
            "j1",
            "j1 in upto(size(S)) and weight(S, j1) == 0",
            "Let it be that of term j₁.",
            "some-silent",
        ),
        deduce(
            "still-apart",
            "separated(drop(S, j1))",
            "The other terms are separated.",
            "silent; apart; dropping[S=S, l=j1]; separation[S=S]; separation[S=drop(S, j1)]",
        ),
        choose(
            "others",
            "U1",
            prunes("U1", "drop(S, j1)"),
            "By induction, they can be pruned.",
            "silent; still-apart; dropping[S=S, l=j1]; induction[S=drop(S, j1)]",
        ),
        compute(
            "nothing",
            "forall(y, t, v, implies(v == 0, y + t * v == y))",
            "A term with the weight 0 adds nothing.",
        ),
        deduce(
            "same-sum",
            "forall(x, total(U1, x) == total(S, x))",
            "So the pruned list has the sum of S.",
            "silent; others; taking-out[S=S, l=j1, x=x]; one-term[S=S, k=j1, x=x]; nothing",
        ),
        deduce(
            "own-terms",
            taken_from("U1", "S"),
            "And its terms are terms of S.",
            "silent; others; dropping[S=S, l=j1]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            f"exists(U, {prunes('U', 'S')})",
            "So there is such a list in both cases.",
            "none-silent; others; same-sum; own-terms",
            closes="some-silent",
        ),
    ),
    notes=(OURS_IN_COORDINATES,),
)
