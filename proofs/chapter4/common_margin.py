"""Finitely many margins have a smallest one."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, deduce, given, suppose

STATEMENT = Statement(
    id="common-margin",
    title="One margin for a whole list",
    says="If f is neither equal nor opposite to any of the first d arguments of a list, then one "
    "margin ε keeps it clear of them all.",
    section="4.4",
    order=53,
    fixed="f, S, d",
    hypotheses=given(apart="forall(k in upto(d), not alike(f, argument(S, k)))"),
    induction="d",
    steps=(
        suppose("some-terms", "d >= 1", "First let there be some arguments."),
        choose(
            "earlier",
            "epsilon1",
            "epsilon1 > 0 and forall(k in upto(d - 1), clear(f, argument(S, k), epsilon1))",
            "By induction, one margin serves for all but the last.",
            "apart; induction[f=f, S=S, d=d - 1]",
        ),
        choose(
            "last",
            "epsilon2",
            "epsilon2 > 0 and clear(f, argument(S, d), epsilon2)",
            "The last has a margin of its own.",
            "some-terms; apart; small-changes/unalike[f4=f, f5=argument(S, d)]",
        ),
        choose(
            "least",
            "delta",
            "delta > 0 and delta <= epsilon1 and delta <= epsilon2",
            "Take the smaller of the two.",
            "earlier; last",
        ),
        deduce(
            "serves",
            "delta > 0 and forall(k in upto(d), clear(f, argument(S, k), delta))",
            "It serves for all.",
            "earlier; last; least; small-changes/smaller-margin[delta=delta, f=f]",
        ),
        choose("margin", "delta1", "delta1 == (delta if d >= 1 else 1)", "With none, take 1."),
        deduce(
            "either-way",
            "delta1 > 0 and forall(k in upto(d), clear(f, argument(S, k), delta1))",
            "That serves in both cases.",
            "margin; serves",
            closes="some-terms",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            """exists(epsilon,
                epsilon > 0 and forall(k in upto(d), clear(f, argument(S, k), epsilon)))""",
            "So there is such a margin.",
            "either-way",
        ),
    ),
)
