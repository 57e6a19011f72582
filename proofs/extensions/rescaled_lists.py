"""A list can be rescaled term by term."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.extensions import OURS
from ands_symbolic.proofs.writing import choose, deduce, given, suppose

LONGER = "extend(U1, stretched(argument(S, d), rho, c), rho * weight(S, d))"

STATEMENT = Statement(
    id="rescaled-lists",
    title="Any list can be rescaled",
    says="For any factors ρ and c, some list rescales the first d terms of S by them.",
    section="5.2",
    order=150,
    fixed="S, rho, c, d",
    hypotheses=given(count="d >= 0"),
    induction="d",
    steps=(
        choose(
            "empty",
            "U0",
            "size(U0) == 0 and rescaled(S, U0, rho, c)",
            "For d = 0, take a list without terms.",
            "numbered-units[d=0]; rescaling[S=S, U=hidden(numbered(0)), rho=rho, c=c]",
        ),
        suppose("some-terms", "d >= 1", "Now let there be some terms."),
        choose(
            "earlier",
            "U1",
            "size(U1) == d - 1 and rescaled(S, U1, rho, c)",
            "By induction, all but the last can be rescaled.",
            "some-terms; induction[S=S, rho=rho, c=c, d=d - 1]",
        ),
        deduce(
            "longer",
            f"size({LONGER}) == d and rescaled(S, {LONGER}, rho, c)",
            "Append the last one.",
            "earlier; extending[S=U1]; rescaling[S=S, rho=rho, c=c]",
        ),
    ),
    conclusions=(
        deduce(
            "conclusion",
            "exists(U, size(U) == d and rescaled(S, U, rho, c))",
            "So there is such a list in both cases.",
            "count; empty; longer",
            closes="some-terms",
        ),
    ),
    notes=(OURS,),
)
