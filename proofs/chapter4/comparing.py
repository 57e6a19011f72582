"""Comparing coefficients: what Lemma 4.3 says about two sums with the same values."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given, suppose


def _matched(left: str, right: str) -> str:
    """Each term on the left has the weight of its partner on the right, or 0 if it has none."""
    return f"""forall(k in upto(size({left})),
        forall(l in upto(size({right})),
            implies(argument({right}, l) == argument({left}, k),
                weight({right}, l) == weight({left}, k))
            and implies(argument({right}, l) == -argument({left}, k),
                weight({right}, l) == -weight({left}, k)))
        and (weight({left}, k) == 0
            or exists(l in upto(size({right})), alike(argument({right}, l), argument({left},
                k)))))"""


GOAL = f"b == b1 and {_matched('S', 'U')}"

STATEMENT = Statement(
    id="comparing",
    title="Comparing coefficients",
    says="Let two separated sums of tanh terms, each plus a constant, agree at every x. Then the "
    "constants agree, terms with equal or opposite arguments have equal or opposite weights, and "
    "a term without such a partner has weight 0.",
    section="4.4",
    order=15,
    fixed="S, U, b, b1",
    hypotheses=given(
        apart="separated(S) and separated(U)",
        equal="forall(x, total(S, x) + b == total(U, x) + b1)",
    ),
    induction="size(U)",
    steps=(
        compute(
            "to-one-side",
            "forall(y, iff(y + b == 0 + b1, y + (b - b1) == 0) and iff(b - b1 == 0, b == b1))",
            "If U has no terms, bring its constant to the other side.",
        ),
        deduce(
            "no-terms",
            f"implies(size(U) == 0, {GOAL})",
            "That case is Lemma 4.3.",
            "to-one-side; equal; apart; empty-sum[S=U]; lemma-4.3[S=S, b=b - b1]",
        ),
        suppose("some-terms", "size(U) > 0", "Otherwise we move the last term of U over to S."),
        choose(
            "last",
            "U1, f, v",
            "U1 == drop(U, size(U)) and f == argument(U, size(U)) and v == weight(U, size(U))",
            "Call its argument f, its weight v, and the other terms U₁.",
        ),
        deduce(
            "others",
            """size(U1) == size(U) - 1 and forall(l in upto(size(U1)),
                weight(U1, l) == weight(U, l) and argument(U1, l) == argument(U, l))""",
            "The other terms keep their places.",
            "last; some-terms; dropping[S=U, l=size(U)]",
        ),
        deduce(
            "others-apart",
            """separated(U1) and slope(f) != 0
            and forall(l in upto(size(U1)), not alike(argument(U1, l), f))""",
            "They are still separated, and none of them is a partner of f.",
            "last; others; some-terms; apart; separation",
        ),
        compute(
            "move",
            """forall(y, y1, t, iff(y + b == y1 + t * v + b1, y + t * (-v) + b == y1 + b1))""",
            "Subtract that term from both sides.",
        ),
        deduce(
            "moved",
            "forall(x, total(S, x) + tanh(value(f, x)) * (-v) + b == total(U1, x) + b1)",
            "This is the equation with one term fewer on the right.",
            "move; equal[x=x]; last; some-terms; taking-out[S=U, l=size(U), x=x]; one-term",
        ),
        compute(
            "signs",
            "forall(f1, -(-f1) == f1)",
            "Being a partner goes both ways.",
        ),
        compute(
            "cancelling",
            "forall(y, iff(y + -v == 0, v == y) and iff(y + v == 0, v == -y))",
            "Two weights cancel if they are equal and subtracted, or opposite and added.",
        ),
        compute(
            "odd",
            "forall(f1, x, tanh(value(-f1, x)) * (-v) == tanh(value(f1, x)) * v)",
            "tanh is odd, so a term with the opposite argument merges with the opposite weight.",
        ),
        compute(
            "half",
            "slope(f) == slope(f - -f) / 2 and slope(f - f) / 2 == 0",
            "A function that is its own opposite is constant. So the two signs exclude each other.",
        ),
        suppose(
            "partnered",
            "exists(j in upto(size(S)), alike(f, argument(S, j)))",
            "First let S have a partner of f.",
        ),
        choose(
            "partner",
            "j",
            "j in upto(size(S)) and alike(f, argument(S, j))",
            "Let it be term j.",
            "partnered",
        ),
        choose(
            "merge",
            "S1",
            "S1 == add(S, j, -v if f == argument(S, j) else v)",
            "Merge the moved term into it.",
        ),
        deduce(
            "merged",
            "forall(x, total(S1, x) + b == total(U1, x) + b1)",
            "The equation holds for the merged sum.",
            "merge; partner; moved[x=x]; odd; sign-equivalence; "
            "finite-sums/added[S=S, v=(-v if f == argument(S, j) else v), x=x, j=j]",
        ),
        deduce(
            "merged-apart",
            "separated(S1)",
            "Its arguments are those of S.",
            "merge; adding[S=S, j=j]; apart; separation",
        ),
        deduce(
            "merged-matched",
            f"b == b1 and {_matched('S1', 'U1')}",
            "So induction applies.",
            "induction[S=S1, U=U1, b=b, b1=b1]; merged; merged-apart; others; others-apart; sizes",
        ),
        deduce(
            "cancelled",
            "weight(S1, j) == 0",
            "The merged term has no partner left, so its weight is 0.",
            "merged-matched; others-apart; partner; merge; adding[S=S, j=j]; sign-equivalence; "
            "signs",
        ),
        deduce(
            "partner-weight",
            """implies(f == argument(S, j), v == weight(S, j))
            and implies(f == -argument(S, j), v == -weight(S, j))""",
            "That is, v is the weight of term j, with the same sign as between the arguments.",
            "cancelled; merge; partner; adding[S=S, j=j]; cancelling; half; others-apart",
        ),
        deduce(
            "with-partner",
            GOAL,
            "The other terms of S were not touched, and are no partners of f.",
            "merged-matched; partner-weight; partner; merge; adding[S=S, j=j]; others; last; "
            "some-terms; apart; separation[S=S]; sign-equivalence; signs; others-apart",
        ),
        suppose(
            "alone",
            "forall(k in upto(size(S)), not alike(f, argument(S, k)))",
            "Now let S have no partner of f.",
        ),
        choose("append", "S2", "S2 == extend(S, f, -v)", "Then append the moved term to S."),
        deduce(
            "appended",
            "forall(x, total(S2, x) + b == total(U1, x) + b1)",
            "The equation holds for the longer sum.",
            "append; moved[x=x]; finite-sums/extended[S=S, v=-v, x=x, f=f]",
        ),
        deduce(
            "appended-apart",
            "separated(S2)",
            "It is separated, since f has no partner.",
            "append; extending[S=S, f=f, v=-v]; alone; apart; others-apart; separation; "
            "sign-equivalence; signs",
        ),
        deduce(
            "appended-matched",
            f"b == b1 and {_matched('S2', 'U1')}",
            "So induction applies again.",
            "induction[S=S2, U=U1, b=b, b1=b1]; appended; appended-apart; others; others-apart; "
            "sizes",
        ),
        deduce(
            "without-partner",
            GOAL,
            "For the terms of S, that is what we claimed.",
            "appended-matched; append; extending[S=S, f=f, v=-v]; alone; others; last; "
            "sign-equivalence",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            GOAL,
            "The three cases are all that there are.",
            "no-terms; with-partner; without-partner; sizes",
            closes="some-terms; partnered; alone",
        ),
    ),
    notes=("The thesis collects all terms at once, in (4.3). We move them one at a time.",),
)
